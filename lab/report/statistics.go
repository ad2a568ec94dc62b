package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Confidence is the 95% Student intervals of the mean change, over the affected programs.
type Confidence struct {
	Value    Interval `json:"value"`
	Relative Interval `json:"relative"`
	Verdict  string   `json:"verdict"`
}

// Interval is a range of numbers.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

func (i Interval) includesZero() bool { return i.Low < 0 && 0 < i.High }

// hasStatistics is false for the counts that are mostly zero.
func (m *Measure) hasStatistics() bool { return m.Name != "spills" && m.Name != "fills" }

func confidenceOf(m *Measure) *Confidence {
	const fewest = 4
	if m.helped+m.hurt < fewest || !m.hasStatistics() {
		return nil
	}
	differences, ratios := m.sample(helped, hurt)
	c := &Confidence{Value: meanInterval(differences), Relative: meanInterval(ratios)}
	_, initial := utf8.DecodeRuneInString(m.Name)
	title := strings.ToUpper(m.Name[:initial]) + strings.ToLower(m.Name[initial:])
	switch {
	case c.Value.includesZero():
		c.Verdict = "Inconclusive result (value mean confidence interval includes 0)."
	case c.Relative.includesZero():
		c.Verdict = "Inconclusive result (%-change mean confidence interval includes 0)."
	case (c.Value.Low < 0) != (c.Relative.Low < 0):
		c.Verdict = "Inconclusive result (value mean confidence interval and %-change mean confidence interval " +
			"disagree)."
	case (c.Value.Low < 0) != m.higherIsBetter:
		c.Verdict = title + " are helped."
	default:
		c.Verdict = title + " are HURT."
	}
	return c
}

// sample gives the absolute and the relative change of each program that changed in one of some ways.
func (m *Measure) sample(ways ...direction) (differences, ratios []float64) {
	for _, way := range ways {
		differences = slices.Grow(differences, m.count(way))
		ratios = slices.Grow(ratios, m.count(way))
		for _, pair := range m.affected(way) {
			differences = append(differences, pair.difference())
			ratios = append(ratios, pair.relative())
		}
	}
	return differences, ratios
}

// studentQuantile leaves 2.5% on each side of an interval.
func studentQuantile(freedom float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(0.975)
}

func meanInterval(values []float64) Interval {
	n := float64(len(values))
	mean, deviation := stat.MeanStdDev(values, nil)
	margin := studentQuantile(n-1) * deviation / math.Sqrt(n)
	return Interval{mean - margin, mean + margin}
}

// spread summarizes the sizes of some changes.
type spread struct{ least, most, mean, median float64 }

// spreadOf overwrites its argument.
func spreadOf(sizes []float64) spread {
	for i := range sizes {
		sizes[i] = math.Abs(sizes[i])
	}
	slices.Sort(sizes)
	n := len(sizes)
	return spread{sizes[0], sizes[n-1], stat.Mean(sizes, nil), (sizes[(n-1)/2] + sizes[n/2]) / 2}
}

// CompareTimes gives the two-sample Student interval, at 95%, of the change in
// the time that a run takes. Each side needs the same number of runs, at least two.
func CompareTimes(before, after []float64) string {
	n := float64(len(before))
	meanBefore, varianceBefore := stat.MeanVariance(before, nil)
	meanAfter, varianceAfter := stat.MeanVariance(after, nil)
	pooled := math.Sqrt((varianceBefore + varianceAfter) / 2)
	change := 100 * (meanAfter/meanBefore - 1)
	margin := 100 * studentQuantile(2*n-2) * pooled * math.Sqrt(2/n) / meanBefore
	decimals := 2
	if math.Abs(change) >= 10 {
		decimals = 1
	}
	return fmt.Sprintf("%+.*f%% ± %.2f%% (n = %d, pooled s = %.2g)", decimals, change, margin, len(before), pooled)
}
