package main

import (
	"maps"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// rateLimit gives each client a minute's worth of posts, which refill evenly.
type rateLimit struct {
	perMinute int

	mutex   sync.Mutex
	clients map[netip.Prefix]*rate.Limiter
	swept   time.Time
}

func newRateLimit(perMinute int) *rateLimit {
	return &rateLimit{perMinute: perMinute, clients: map[netip.Prefix]*rate.Limiter{}}
}

func (l *rateLimit) wait(r *http.Request) time.Duration {
	if l.perMinute <= 0 {
		return 0
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	now, client := time.Now(), networkOf(r.RemoteAddr)
	if now.Sub(l.swept) > time.Minute {
		// A client with all its posts left is like a new one.
		isRested := func(_ netip.Prefix, c *rate.Limiter) bool { return c.TokensAt(now) >= float64(l.perMinute) }
		maps.DeleteFunc(l.clients, isRested)
		l.swept = now
	}
	if l.clients[client] == nil {
		l.clients[client] = rate.NewLimiter(rate.Limit(l.perMinute)/60, l.perMinute)
	}
	reservation := l.clients[client].ReserveN(now, 1)
	wait := reservation.DelayFrom(now)
	if wait > 0 {
		reservation.CancelAt(now)
	}
	return wait
}

// networkOf takes an IPv6 client's whole /64 as one, since it may use any address there.
func networkOf(remote string) netip.Prefix {
	client, _ := netip.ParseAddrPort(remote) // the server has written it
	address := client.Addr().Unmap()
	return netip.PrefixFrom(address, min(address.BitLen(), 64)).Masked()
}
