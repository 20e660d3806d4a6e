// Package overload gives one replica of each service more than it can take.
package overload

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"holdfast/tests/faults/stack"
	"holdfast/tests/faults/web"
)

// The chart gives a pod 512 MiB.
const memoryLimitMiB = 400

var (
	reservations = stack.Reservations[0]
	payments     = stack.Payments[0]
)

type rig struct {
	*stack.Stack
	proxy *stack.DatabaseProxy
}

// Run leaves out, unless `timed`, all that a busy machine could fail.
func Run(servers *stack.Stack, proxy *stack.DatabaseProxy, timed bool) (err error) {
	r := rig{servers, proxy}
	steps := []func() error{r.refusesByName, r.prunesReplies, r.servesInCrowd, r.outlastsSlowReaders,
		r.servesInWebhookFlood, r.shedsWhenFull}
	if timed {
		steps = append(steps, r.worksFlatOut, r.worksAtFiveTimesCapacity)
	}
	for _, step := range steps {
		err = errors.Join(err, step())
	}
	return errors.Join(err, servers.Do("status"))
}

func (r rig) post(path, body string, values ...any) web.Request {
	return web.Request{Method: "POST", Path: path, Body: fmt.Sprintf(body, values...), Bearer: r.Setting("API_KEY")}
}

// send uses a new connection, as a newcomer or a probe does.
func (r rig) send(service string, request web.Request) (web.Reply, error) {
	client := web.Client{Address: r.Address(service)}
	defer client.Close()
	return client.Send(request)
}

func (r rig) expect(status int, service string, request web.Request) (web.Reply, error) {
	client := web.Client{Address: r.Address(service)}
	defer client.Close()
	return client.Expect(status, request)
}

// sell creates a resource that never sells out, and gives the request that books it.
func (r rig) sell(id string, price int64) (web.Request, error) {
	_, err := r.expect(201, reservations, r.post("/v1/resources",
		`{"id":%q,"kind":"stock","capacity":1000000000000,"currency":"KRW","price":{"base":%d}}`, id, price))
	return r.post("/v1/reservations", `{"customer_id":"joon","items":[{"resource_id":%q}]}`, id), err
}

func (r rig) probe(service string) error {
	_, dead := r.expect(200, service, web.Request{Method: "GET", Path: "/healthz"})
	_, unready := r.expect(200, service, web.Request{Method: "GET", Path: "/readyz"})
	return errors.Join(dead, unready)
}

func (r rig) restartReservations(settings ...string) error {
	return errors.Join(r.Configure(reservations, append(settings, r.proxy.SettingFor(reservations))...),
		r.Do("down", reservations), r.Do("up", reservations))
}

// checkMemory prints and judges the most that the service has had since it started.
func (r rig) checkMemory(service string) error {
	process, err := r.Process(service)
	if err != nil {
		return err
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Pid))
	if err != nil {
		return err
	}
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kib int
	if _, err := fmt.Sscan(peak, &kib); err != nil {
		return err
	}
	fmt.Printf("  memory at most %d MiB\n", kib/1024)
	return require(kib/1024 <= memoryLimitMiB, "%s had more than %d MiB", service, memoryLimitMiB)
}

func require(condition bool, otherwise string, values ...any) error {
	if condition {
		return nil
	}
	return fmt.Errorf(otherwise, values...)
}
