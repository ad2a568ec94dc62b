package lab

import (
	"hash/maphash"
	"sync"
)

// Cache spares compilers the work that another has done: a whole source under
// the same configuration, the front end, and the back end on unchanged IR.
// Compilers may share one, at the same time too.
type Cache struct {
	// Figures are small and costly, so programs must not crowd them out.
	programs, figures shelf
}

// NewCache returns a cache that holds about so many bytes.
func NewCache(bytes int) *Cache {
	return &Cache{programs: shelf{room: bytes - bytes/4}, figures: shelf{room: bytes / 4}}
}

// cacheKey is two hashes, as one has too few bits to rule out a collision.
type cacheKey [2]uint64

var keySeeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

func keyOf[T comparable](parts T) cacheKey {
	return cacheKey{maphash.Comparable(keySeeds[0], parts), maphash.Comparable(keySeeds[1], parts)}
}

// shelf is a map with a bound on its contents. It makes room by dropping
// entries at random: a corpus is read in a cycle, in which dropping the oldest never hits.
type shelf struct {
	mutex   sync.Mutex
	room    int
	entries map[cacheKey]shelved
}

type shelved struct {
	value any
	bytes int
}

func fetch[T any](s *shelf, key cacheKey) (T, bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	value, ok := s.entries[key].value.(T)
	return value, ok
}

func (s *shelf) keep(key cacheKey, value any, bytes int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if _, known := s.entries[key]; known {
		return
	}
	for victim, entry := range s.entries {
		if s.room >= bytes {
			break
		}
		s.room += entry.bytes
		delete(s.entries, victim)
	}
	if s.room < bytes {
		return
	}
	if s.entries == nil {
		s.entries = map[cacheKey]shelved{}
	}
	s.entries[key] = shelved{value, bytes}
	s.room -= bytes
}
