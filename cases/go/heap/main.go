// Allocates 300 blocks in heavy and 100 in light, or the other way round with REVERSE_SPLIT=1.
package main

import (
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
)

var kept [400]*[1024]byte

//go:noinline
func heavy(places []*[1024]byte) {
	for i := range places {
		places[i] = new([1024]byte)
	}
}

//go:noinline
func light(places []*[1024]byte) {
	for i := range places {
		places[i] = new([1024]byte)
	}
}

//go:noinline
func work(split int) {
	heavy(kept[:split])
	light(kept[split:])
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	runtime.MemProfileRate = 1
	debug.SetGCPercent(-1)
	split := 300
	if os.Getenv("REVERSE_SPLIT") == "1" {
		split = 100
	}
	work(split)
	runtime.GC()
	file, err := os.Create("heap.pprof")
	check(err)
	check(pprof.WriteHeapProfile(file))
	check(file.Close())
}
