// Package web is a keep-alive HTTP client that never resends by itself, as net/http's does. It
// also needs no goroutines, which leaves the CPU to the services.
package web

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"
)

const patience = 30 * time.Second

type Request struct {
	Method, Path string
	Body         string
	Bearer       string
	Key          string // The Idempotency-Key.
}

type Reply struct {
	Status   int
	Body     []byte
	Replayed bool
}

// Problem is the body of a refusal.
type Problem struct{ Code, Field, Detail string }

// Problem is empty for any other reply.
func (r Reply) Problem() (problem Problem) {
	if r.Status >= 400 {
		_ = json.Unmarshal(r.Body, &problem)
	}
	return problem
}

// Client has one connection, and is for one goroutine.
type Client struct {
	Address    string
	connection net.Conn
	reader     *bufio.Reader
	buffer     []byte
}

func (c *Client) Send(request Request) (Reply, error) {
	reply, err := c.exchange(request)
	if err != nil {
		c.Close()
	}
	return reply, err
}

// Get decodes a reply that must be a 200.
func (c *Client) Get(path, bearer string, into any) error {
	reply, err := c.Expect(http.StatusOK, Request{Method: "GET", Path: path, Bearer: bearer})
	if err != nil {
		return err
	}
	return json.Unmarshal(reply.Body, into)
}

// Expect makes any other status an error.
func (c *Client) Expect(status int, request Request) (Reply, error) {
	reply, err := c.Send(request)
	if err == nil && reply.Status != status {
		err = fmt.Errorf("%s %s answered %d %s", request.Method, request.Path, reply.Status, reply.Body)
	}
	return reply, err
}

func (c *Client) Close() {
	if c.connection != nil {
		c.connection.Close()
		c.connection = nil
	}
}

func (c *Client) exchange(request Request) (Reply, error) {
	if c.connection == nil {
		connection, err := net.DialTimeout("tcp", c.Address, patience)
		if err != nil {
			return Reply{}, err
		}
		c.connection, c.reader = connection, bufio.NewReader(connection)
	}
	if err := c.connection.SetDeadline(time.Now().Add(patience)); err != nil {
		return Reply{}, err
	}
	c.buffer = append(request.AppendHead(c.buffer[:0], len(request.Body)), request.Body...)
	if _, err := c.connection.Write(c.buffer); err != nil {
		return Reply{}, err
	}
	response, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		return Reply{}, err
	}
	body := make([]byte, max(response.ContentLength, 0))
	if _, err := io.ReadFull(response.Body, body); err != nil {
		return Reply{}, err
	}
	if response.Close {
		c.Close()
	}
	return Reply{response.StatusCode, body, response.Header.Get("Idempotent-Replayed") == "true"}, nil
}

// AppendHead appends all that comes before a body of that length.
func (r Request) AppendHead(out []byte, length int) []byte {
	out = fmt.Appendf(out, "%s %s HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n", r.Method, r.Path)
	if r.Bearer != "" {
		out = fmt.Appendf(out, "Authorization: Bearer %s\r\n", r.Bearer)
	}
	if r.Key != "" {
		out = fmt.Appendf(out, "Idempotency-Key: %s\r\n", r.Key)
	}
	return fmt.Appendf(out, "Content-Length: %d\r\n\r\n", length)
}
