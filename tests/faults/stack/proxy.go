package stack

import (
	"bytes"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/Shopify/toxiproxy/v2/toxics"
	"github.com/rs/zerolog"
)

// DatabaseProxy is a Toxiproxy between the services and PostgreSQL.
type DatabaseProxy struct {
	proxy *toxiproxy.Proxy
	url   *url.URL
}

// NewDatabaseProxy also points every service at it.
func (s *Stack) NewDatabaseProxy() (*DatabaseProxy, error) {
	address, err := url.Parse(s.Setting("DATABASE_URL"))
	if err != nil {
		return nil, err
	}
	toxics.Register("lose_commit_reply", new(commitReplyLoser))
	server := toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop())
	p := &DatabaseProxy{toxiproxy.NewProxy(server, "postgres", "127.0.0.1:0", address.Host), address}
	err = errors.Join(p.proxy.Start(), p.add(`{"type": "lose_commit_reply"}`))
	address.Host = p.proxy.Listen
	for _, service := range Services {
		err = errors.Join(err, s.Configure(service, p.SettingFor(service)))
	}
	return p, err
}

// SettingFor gives each service's sessions its name, so that a fault can find its victim.
func (p *DatabaseProxy) SettingFor(service string) string {
	return fmt.Sprintf("HOLDFAST_DATABASE_URL=%s?application_name=%s", p.url, service)
}

// Cut closes every connection, whatever it is doing.
func (p *DatabaseProxy) Cut() error {
	p.proxy.Stop()
	return p.proxy.Start()
}

// Delay holds back each of PostgreSQL's answers.
func (p *DatabaseProxy) Delay(by time.Duration) error {
	return p.add(fmt.Sprintf(`{"type": "latency", "attributes": {"latency": %d}}`, by.Milliseconds()))
}

// LoseCommitReply closes the connection of the next write that commits, in place of saying so.
// It reports whether there was one in time.
func (p *DatabaseProxy) LoseCommitReply(patience time.Duration) bool {
	loseNextCommitReply.Store(true)
	Eventually(patience, func() bool { return !loseNextCommitReply.Load() })
	return !loseNextCommitReply.Swap(false)
}

func (p *DatabaseProxy) add(toxic string) error {
	_, err := p.proxy.Toxics.AddToxicJson(strings.NewReader(toxic))
	return err
}

// Toxiproxy makes its toxics by reflection, so they cannot be handed any state.
var loseNextCommitReply atomic.Bool

type commitReplyLoser struct{}

func (*commitReplyLoser) Pipe(stub *toxics.ToxicStub) {
	for {
		select {
		case <-stub.Interrupt:
			return
		case chunk := <-stub.Input:
			if chunk == nil || confirmsWrite(chunk.Data) && loseNextCommitReply.Swap(false) {
				stub.Close()
				return
			}
			stub.Output <- chunk
		}
	}
}

// Looks for the CommandComplete messages of an INSERT and of the COMMIT.
func confirmsWrite(data []byte) bool {
	return bytes.Contains(data, []byte("C\x00\x00\x00\x0bCOMMIT\x00")) && bytes.Contains(data, []byte("INSERT 0 "))
}
