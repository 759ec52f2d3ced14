package job

import (
	"os/exec"

	"devctl/internal/child"
)

// run holds the claim while the program runs. Whatever that leaves running ends with devctl.
func (*Claim) run(program *exec.Cmd) (status int, err error) { return child.Run(program) }

// makeRoomForClaim has nothing to do, since the job does not inherit the claim.
func makeRoomForClaim() {}
