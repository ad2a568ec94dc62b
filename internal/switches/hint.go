package switches

import "strings"

// Hint suggests the known name that another was meant to be, as the end of a message. It is empty if none is near.
func Hint(name string, known []string) string {
	const longest = 100 // no name is near one that is longer
	if len(name) > longest {
		return ""
	}
	bare := strings.ToLower(name)
	for _, prefix := range []string{"brw_", "nir_", "opt_"} {
		bare = strings.TrimPrefix(bare, prefix)
	}
	nearest := ""
	least := len(bare)/4 + 2 // a slip in every four letters, and one more
	for _, candidate := range known {
		if distance := editDistance(bare, candidate); distance < least {
			nearest = candidate
			least = distance
		}
	}
	switch {
	case nearest == "":
		return ""
	case least == 0:
		return "; here it is called " + nearest
	}
	return "; the nearest is " + nearest
}

// editDistance counts the letters that must be added, dropped, replaced or swapped to turn one word into another.
func editDistance(a, b string) int {
	// distances[i][j] is that of a[:i] and b[:j].
	distances := make([][]int, len(a)+1)
	for i := range distances {
		distances[i] = make([]int, len(b)+1)
		for j := range distances[i] {
			if i == 0 || j == 0 {
				distances[i][j] = i + j
				continue
			}
			replaced := distances[i-1][j-1]
			if a[i-1] != b[j-1] {
				replaced++
			}
			distances[i][j] = min(replaced, distances[i-1][j]+1, distances[i][j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				distances[i][j] = min(distances[i][j], distances[i-2][j-2]+1)
			}
		}
	}
	return distances[len(a)][len(b)]
}
