package overload

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"holdfast/tests/faults/stack"
	"holdfast/tests/faults/web"
)

// For what must happen, but at no stated speed.
const patience = time.Minute

func (r rig) refusesByName() error {
	_, err := r.sell("dear", 10_000_000_000_000)
	book := func(items, rest string) web.Request {
		return r.post("/v1/reservations", `{"customer_id":"joon","items":[%s]%s}`, items, rest)
	}
	const item = `{"resource_id":"dear"}`
	longKey := book(item, "")
	longKey.Key = strings.Repeat("k", 256)
	cases := []struct {
		request     web.Request
		code, field string
	}{
		{book(item, strings.Repeat(" ", 1<<20)), "too_large", ""},
		{web.Request{Method: "GET", Path: "/healthz", Bearer: strings.Repeat("k", 16<<10)}, "too_large", ""},
		{longKey, "invalid", "Idempotency-Key"},
		{book(strings.Repeat(item+",", 30)+item, ""), "invalid", "items"},
		{book(item, `,"metadata":{"a":"`+strings.Repeat("x", 4096)+`"}`), "invalid", "metadata"},
		{book(item, `,"amount":10000000000001`), "invalid", "amount"},
		{book(`{"resource_id":"dear","quantity":1000000000001}`, ""), "invalid", "items[0].quantity"},
		// The product is past 64 bits.
		{book(`{"resource_id":"dear","quantity":1000000000000}`, ""), "invalid", "items"},
		{web.Request{Method: "GET", Path: "/v1/resources?limit=1001", Bearer: r.Setting("API_KEY")}, "invalid", "limit"},
	}
	for index, each := range cases {
		reply, failure := r.send(reservations, each.request)
		problem := reply.Problem()
		err = errors.Join(err, failure, require(problem.Code == each.code && problem.Field == each.field,
			"request %d past a limit got %d %s", index+1, reply.Status, reply.Body))
	}
	fmt.Printf("%d requests past a limit\n", len(cases))
	return err
}

func (r rig) prunesReplies() error {
	booking, err := r.sell("old", 0)
	if err != nil {
		return err
	}
	fmt.Println("Idempotency records of 23 and of 25 hours ago")
	return r.WithDatabase(func(database *pgx.Conn) error {
		for _, hours := range []int{23, 25} {
			booking.Key = fmt.Sprint(hours)
			_, unbooked := r.expect(201, reservations, booking)
			_, err := database.Exec(context.Background(), `
				UPDATE replies SET created_at = now() - $1 * interval '1 hour'
				 WHERE created_at > now() - interval '1 hour'`, hours)
			if err := errors.Join(unbooked, err); err != nil {
				return err
			}
		}
		var left int
		stack.Eventually(patience, func() bool {
			err = database.QueryRow(context.Background(), "SELECT count(*) FROM replies").Scan(&left)
			return err != nil || left < 2
		})
		booking.Key = "23"
		again, unanswered := r.send(reservations, booking)
		return errors.Join(err, unanswered, require(left == 1 && again.Replayed, "pruning left %d records", left))
	})
}

func (r rig) servesInCrowd() error {
	fmt.Printf("%d connections, %d of them slow and the rest idle\n", connections, slowHeaders+slowBodies)
	booking, err := r.sell("crowded", 0)
	idlers, ungathered := r.gather(connections)
	defer idlers.disperse()
	if err := errors.Join(err, ungathered); err != nil {
		return err
	}
	_, unbooked := r.expect(201, reservations, booking)

	// Each is the oldest of its kind.
	answer := func(index int, request []byte, status int) error {
		got, err := statusAfter(idlers[index], request)
		return errors.Join(err, require(got == status, "connection %d of the crowd got %d", index, got))
	}
	return errors.Join(unbooked, r.probe(reservations), answer(0, nil, http.StatusRequestTimeout),
		answer(slowHeaders+slowBodies, web.Request{Method: "GET", Path: "/readyz"}.AppendHead(nil, 0), http.StatusOK),
		r.checkMemory(reservations))
}

func (r rig) outlastsSlowReaders() error {
	const readers = 150
	fmt.Printf("%d clients that ask for a page of over 4 MB, and do not read it\n", readers)
	_, err := r.sell("wordy", 0)
	booking := r.post("/v1/reservations", `{"customer_id":"wordy","items":[{"resource_id":"wordy"}],"metadata":{"a":%q}}`,
		strings.Repeat("x", 4000))
	_, unbooked := r.generate(reservations, booking, 201, plan{Clients: 50, Count: 1000})
	if err := errors.Join(err, unbooked); err != nil {
		return err
	}
	page := web.Request{Method: "GET", Path: "/v1/reservations?customer_id=wordy&limit=1000", Bearer: booking.Bearer}
	statuses := map[int]int{}
	for range readers {
		connection, err := net.Dial("tcp", r.Address(reservations))
		if err != nil {
			return err
		}
		defer connection.Close()
		status, err := statusAfter(connection, page.AppendHead(nil, 0))
		if err != nil {
			return err
		}
		statuses[status]++
	}
	fmt.Printf("  %d were answered and %d overloaded\n", statuses[200], statuses[503])
	_, unbooked = r.expect(201, reservations, booking)
	return errors.Join(require(statuses[200] > 0 && statuses[200]+statuses[503] == readers, "they got %v", statuses),
		unbooked, r.probe(reservations), r.checkMemory(reservations))
}

// checkOut books, opens a payment at iamport, and reads it back.
func (r rig) checkOut(booking web.Request) (merchantUID string, err error) {
	var made struct {
		ID  string
		UID string `json:"merchant_uid"`
	}
	reply, err := r.expect(201, reservations, booking)
	if err := errors.Join(err, json.Unmarshal(reply.Body, &made)); err != nil {
		return "", err
	}
	reply, err = r.expect(201, payments, r.post("/v1/payments", `{"reservation_id":%q,"provider":"iamport"}`, made.ID))
	if err := errors.Join(err, json.Unmarshal(reply.Body, &made)); err != nil {
		return "", err
	}
	_, err = r.expect(200, payments, web.Request{Method: "GET", Path: "/v1/payments/" + made.UID, Bearer: booking.Bearer})
	return made.UID, err
}

func (r rig) servesInWebhookFlood() error {
	booking, err := r.sell("flooded", 5000)
	payment, unopened := r.checkOut(booking)
	if err := errors.Join(err, unopened); err != nil {
		return err
	}
	const notice = `{"imp_uid":"imp_123456789012","merchant_uid":%q,"status":"paid"}`
	floods := []web.Request{
		{Method: "POST", Path: "/v1/webhooks/iamport", Body: fmt.Sprintf(notice, payment)},
		{Method: "POST", Path: "/v1/webhooks/iamport", Body: fmt.Sprintf(notice, "hf0000000000000000000<pick 9000000>")},
		{Method: "POST", Path: "/v1/webhooks/stripe", Body: `{"type":"payment_intent.succeeded"}`},
	}
	start := time.Now()
	checkouts, stop := sample(func() (bool, error) {
		_, err := r.checkOut(booking)
		return true, errors.Join(err, r.probe(payments))
	})
	var sent atomic.Int64
	failures := make([]error, len(floods))
	var flooding sync.WaitGroup
	for index, flood := range floods {
		flooding.Go(func() {
			var result tally
			result, failures[index] = r.generate(payments, flood, 200, plan{Clients: 500, Seconds: 3})
			sent.Add(int64(result.Succeeded + result.Failed))
		})
	}
	flooding.Wait()
	stop()

	sandbox := web.Client{Address: r.Address("sandbox")}
	defer sandbox.Close()
	var details struct{ Calls struct{ Fetch int } }
	err = sandbox.Get("/sandbox/payments/"+payment+"/details", "", &details)
	fmt.Printf("%d unauthenticated webhooks from 1500 connections, a third of these for one payment\n", sent.Load())
	fmt.Printf("  its provider was asked %d times\n", details.Calls.Fetch)
	// Four at once, then each replica's sweep once a second and the allowance every three.
	few := 6 + 3*int(time.Since(start).Seconds())
	return errors.Join(err, errors.Join(failures...), checkouts.report("checkouts with probes", patience),
		require(details.Calls.Fetch > 0 && details.Calls.Fetch <= few, "the flood made %d calls", details.Calls.Fetch),
		r.checkMemory(payments))
}

// Nothing leaves the queue while the test holds the resource's row, so no timing is involved.
func (r rig) shedsWhenFull() error {
	const clients, queue = 1000, 100
	booking, err := r.sell("blocked", 0)
	err = errors.Join(err, r.restartReservations(fmt.Sprint("HOLDFAST_QUEUE_LIMIT=", queue), "HOLDFAST_LOCK_WAIT_MS=60000"))
	if err != nil {
		return err
	}
	var shed, booked atomic.Int64
	var waiting sync.WaitGroup
	err = r.WithDatabase(func(database *pgx.Conn) error {
		if _, err := database.Exec(context.Background(), "BEGIN; SELECT FROM resources WHERE id = 'blocked' FOR UPDATE"); err != nil {
			return err
		}
		for range clients {
			waiting.Go(func() {
				if reply, _ := r.send(reservations, booking); reply.Status == 201 {
					booked.Add(1)
				} else if reply.Problem().Code == "overloaded" {
					shed.Add(1)
				}
			})
		}
		refused := stack.Eventually(patience, func() bool { return shed.Load() >= clients-queue })
		return errors.Join(require(refused, "a full queue refused only %d", shed.Load()), r.probe(reservations))
	})
	waiting.Wait()
	fmt.Printf("%d bookings for a locked resource and a queue of %d\n  %d overloaded, %d booked once it was free\n",
		clients, queue, shed.Load(), booked.Load())
	return errors.Join(err, require(booked.Load() > 0 && booked.Load()+shed.Load() == clients, "some got neither"))
}
