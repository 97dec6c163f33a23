// Spends three quarters of its CPU time in heavy and one in light, or the other way round with REVERSE_SPLIT=1.
package main

import (
	"context"
	"log"
	"math/rand"
	"os"
	"runtime/pprof"
	"syscall"
	"time"
)

var sink uint64

//go:noinline
func heavy(steps int) {
	for i := 0; i < steps; i++ {
		sink = sink*6364136223846793005 + 1
	}
}

//go:noinline
func light(steps int) {
	for i := 0; i < steps; i++ {
		sink = sink*6364136223846793005 + 1
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	first, second := 3, 1
	if os.Getenv("REVERSE_SPLIT") == "1" {
		first, second = second, first
	}
	file, err := os.Create("cpu.pprof")
	check(err)
	check(pprof.StartCPUProfile(file))
	gold := pprof.WithLabels(context.Background(), pprof.Labels("tenant", "gold"))
	free := pprof.WithLabels(context.Background(), pprof.Labels("tenant", "free"))
	// Short slices share the machine's load evenly, and uneven ones cannot fall in step with the sampler.
	for cpuTime() < 2500*time.Millisecond {
		steps := 100000 + rand.Intn(200000)
		pprof.SetGoroutineLabels(gold)
		heavy(first * steps)
		pprof.SetGoroutineLabels(free)
		light(second * steps)
	}
	pprof.StopCPUProfile()
	check(file.Close())
}
