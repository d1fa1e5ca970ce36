//go:build unix

package match

import (
	"fmt"
	"os/exec"
	"runtime"
	"syscall"
)

// CanCapMemory reports whether this system enforces Engine.Memory.
const CanCapMemory = runtime.GOOS == "linux"

// startConfined starts a command in a new process group, led by a guard that
// kills the group when its input closes. The kernel closes that input however
// the runner dies, so even kill -9 leaves no engine or child of one behind.
func startConfined(cmd *exec.Cmd, memory int64) (kill func(), err error) {
	const shell = "/bin/sh"
	guard := exec.Command(shell, "-c", "read line; kill -s KILL 0")
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := guard.StdinPipe(); err != nil { // held open by guard until Wait
		return nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, err
	}
	kill = func() {
		_ = syscall.Kill(-guard.Process.Pid, syscall.SIGKILL) // fails only if all are gone
		_ = guard.Wait()
	}
	if memory > 0 {
		// The cap itself is on resident memory, which is polled. This stops a
		// runaway between polls. It limits writable memory, not the address space
		// that the Go runtime reserves, and allows for stacks and arenas that are
		// never touched. If ulimit fails, a lower limit is already in force.
		const untouchedKiB = 512 << 10
		script := fmt.Sprintf(`ulimit -d %d 2>/dev/null; exec "$@"`, memory>>10+untouchedKiB)
		cmd.Path, cmd.Args = shell, append([]string{shell, "-c", script, shell}, cmd.Args...)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	if err := cmd.Start(); err != nil {
		kill()
		return nil, err
	}
	return kill, nil
}
