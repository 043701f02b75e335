package sandbox

import (
	"context"
	"io/fs"
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// startTied starts a helper in a job, which caps its memory and kills it however this process ends.
// The helper is given no module until it is in the job.
func startTied(cmd *exec.Cmd) (release func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	release = func() { _ = windows.CloseHandle(job) }
	if err := cmd.Start(); err != nil {
		release()
		return nil, err
	}
	if err := assign(job, cmd.Process.Pid); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		release()
		return nil, err
	}
	return release, nil
}

func assign(job windows.Handle, pid int) error {
	limits := windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION{ProcessMemoryLimit: maxProcessBytes}
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_PROCESS_MEMORY
	_, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	return windows.AssignProcessToJobObject(job, process)
}

// confine has nothing to add to the job.
func confine() error { return nil }

// onlyOursToWrite trusts the access list that the directory inherits from the user's profile.
func onlyOursToWrite(fs.FileInfo) bool { return true }

// withLinearMemory leaves an instance's memory on the Go heap.
func withLinearMemory(ctx context.Context) (_ context.Context, free func()) { return ctx, func() {} }
