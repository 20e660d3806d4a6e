package stack

import "time"

// Eventually polls, ever less often, and reports whether the condition came true in time.
func Eventually(patience time.Duration, condition func() bool) bool {
	start := time.Now()
	for !condition() {
		waited := time.Since(start)
		if waited > patience {
			return false
		}
		time.Sleep(min(5*time.Millisecond+waited/10, time.Second))
	}
	return true
}
