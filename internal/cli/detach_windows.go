package cli

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// ownSession keeps the console's signals from a child.
func ownSession() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
