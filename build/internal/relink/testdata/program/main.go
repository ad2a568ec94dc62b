// Command program suspends, resumes and unwinds functions in every way that Go has, and prints what it finds.
package main

import (
	"fmt"
	"runtime"
	"slices"
	"time"
)

type node struct {
	next  *node
	value int
}

// deep grows the stack, and collects garbage with a pointer live in each frame.
func deep(depth int, list *node) int {
	if depth == 0 {
		runtime.GC()
		return 0
	}
	own := &node{list, depth}
	return deep(depth-1, own) + own.value
}

// tangled jumps into the middle of loops, and is suspended within them.
func tangled(n int) (sum int) {
	if n%2 == 0 {
		goto middle
	}
top:
	sum += n
middle:
	for i := range n {
		for j := i; j > 0; j-- {
			if (i+j)%7 == 0 {
				runtime.Gosched()
				sum ^= j
			} else if i*j == 12 {
				n--
				goto top
			}
		}
		sum += i
		if sum%5 == 0 && n > 3 {
			n -= 2
			goto middle
		}
	}
	return sum
}

func faulty(kind int, p *node, list []int) (result string) {
	kept := &node{value: kind}
	defer func() {
		runtime.GC()
		result = fmt.Sprint(kept.value, " ", result, " ", recover())
	}()
	for range 3 {
		defer func() { result += "d" }()
		switch kind {
		case 0:
			result = fmt.Sprint(p.value)
		case 1:
			result = fmt.Sprint(kept.next.value)
		case 2:
			result = fmt.Sprint(list[kind])
		case 3:
			result = fmt.Sprint(list[kind:], kind/len(list))
		case 4:
			panic(kept.value)
		}
	}
	return "fine"
}

func main() {
	fmt.Println(deep(2000, nil))
	sums := make(chan int)
	go func() {
		for n := range 40 {
			sums <- tangled(n)
		}
		time.Sleep(time.Millisecond)
		close(sums)
	}()
	for sum := range sums {
		fmt.Print(sum, " ")
	}
	for kind := range slices.Values([]int{0, 1, 2, 3, 4, 5}) {
		fmt.Println(faulty(kind, nil, nil))
	}
	pc, _, _, _ := runtime.Caller(0)
	fmt.Println(runtime.FuncForPC(pc).Name())
}
