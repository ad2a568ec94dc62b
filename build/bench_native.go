package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

func (b *benchmark) native(threads int, name string, flags ...string) error {
	cmd := exec.Command(filepath.Join(b.dir, "nirlab"), "run", "-j", fmt.Sprint(threads), "-p", b.platform, b.corpus)
	cmd.Args = append(cmd.Args, flags...)
	cmd.Env = append(cmd.Environ(), fmt.Sprint("GOMAXPROCS=", threads)) // the collector shares the threads
	return b.timeCommand(name, cmd)
}

func (b *benchmark) runPeer() error {
	if len(b.peer) == 0 {
		return nil
	}
	return b.timeCommand(peer, exec.Command(b.peer[0], slices.Concat(b.peer[1:], []string{b.corpus})...))
}

func (b *benchmark) timeCommand(name string, cmd *exec.Cmd) error {
	var messages bytes.Buffer
	cmd.Stderr = &messages
	start := time.Now()
	peak, err := runWatched(cmd)
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", name, err, &messages)
	}
	b.note(name, time.Since(start).Seconds(), "s")
	b.note(name+": CPU time", (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), "s")
	if peak > 0 {
		b.noteBytes(name+": peak memory", peak)
	}
	return nil
}

// runWatched runs a command, and returns what watchMemory does.
func runWatched(cmd *exec.Cmd) (peak int, err error) {
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	watched := make(chan int)
	go func() { watched <- watchMemory(cmd.Process.Pid) }()
	err = cmd.Wait()
	return <-watched, err
}

// watchMemory returns a process's peak of resident bytes once it has ended, or 0 off Linux.
// The peak in its resource usage will not do, since that starts at its parent's.
func watchMemory(pid int) (peak int) {
	const interval = 20 * time.Millisecond
	for {
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		if err != nil {
			return peak
		}
		_, line, _ := strings.Cut(string(status), "VmHWM:")
		var kilobytes int
		if _, err := fmt.Sscan(line, &kilobytes); err != nil {
			return peak
		}
		peak = kilobytes << 10
		time.Sleep(interval)
	}
}
