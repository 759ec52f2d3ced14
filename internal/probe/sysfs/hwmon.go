//go:build unix

package sysfs

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"sync"
	"time"

	"devctl/internal/device"
)

// hasReadableSensors leaves out a sleeping card, which its sensors would wake. NVIDIA's driver has none in files.
func hasReadableSensors(c *card) bool {
	return !c.Asleep && c.Driver != "" && c.Driver != "nvidia" && !c.Health.Faulty()
}

// askSensors reads load, temperature and power.
func (s *scan) askSensors(c *card) {
	if c.Vendor == device.Intel {
		c.Usage.Percent = c.askIntelLoad()
	} else if percent, ok := small(c.ask(c.dir, "gpu_busy_percent")); ok && percent <= 100 {
		c.Usage.Percent = &percent
	}
	sensors := hwmon(c.dir)
	c.askTemperatures(sensors)
	c.Usage.Watts = c.askWatts(sensors)
}

func (c *card) askWatts(sensors string) *float64 {
	for _, file := range [...]string{"power1_average", "power1_input"} {
		if microwatts := decimal(c.ask(c.dir, sensors+file)); microwatts != nil {
			return new(float64(*microwatts) / 1e6)
		}
	}
	// Intel counts energy instead: of the whole card or, on some, only of its package.
	for _, file := range [...]string{"energy1_input", "energy2_input"} {
		if microwatts, _ := c.askRate(sensors + file); microwatts != nil {
			return new(math.Round(*microwatts/1e5) / 10)
		}
	}
	return nil
}

// counterReading is what a counter read at some time.
type counterReading struct {
	at    time.Time
	count uint64
	slept string   // how long the card had been suspended, during which it counts nothing
	rate  *float64 // since the reading before
}

// counters has the last reading of each card's counters, for the next reading of a watch or of best.
var counters sync.Map

// askRate returns by how much a counter grew in a second, since the last probe. The first probe cannot tell.
func (c *card) askRate(file string) (rate *float64, hasCounter bool) {
	now := counterReading{count: orZero(decimal(c.ask(c.dir, file))), at: time.Now()}
	if now.count == 0 { // it is missing or switched off
		return nil, false
	}
	now.slept = c.dir.read("power/runtime_suspended_time")
	key := [2]any{c.found.inode, file}
	stored, _ := counters.Load(key)
	if last, ok := stored.(counterReading); ok && last.slept == now.slept && last.count <= now.count {
		interval := now.at.Sub(last.at)
		if interval < device.RateInterval {
			return last.rate, true
		}
		now.rate = new(float64(now.count-last.count) / interval.Seconds())
	}
	counters.Store(key, now)
	return now.rate, true
}

// A limit or reading outside these is a driver's way to say that it has none.
const (
	lowestCritical = 50
	highestCelsius = 200
)

// assumedCritical is for a sensor that has no limit. No GPU is meant to work for long at this temperature.
const assumedCritical = 105

// askTemperatures takes the first sensor for the card's temperature, and holds each against its own limit.
// The first need not be temp1: an MI300 has only junction and memory, and an Arc B starts at its package.
func (c *card) askTemperatures(sensors string) {
	var inputs []string
	for _, file := range c.dir.list(sensors) {
		if sensor, ok := strings.CutSuffix(file, "_input"); ok {
			inputs = append(inputs, sensor)
		}
	}
	for _, n := range numbered(inputs, "temp") {
		sensor := "temp" + strconv.Itoa(n)
		celsius, ok := c.askCelsius(sensors + sensor + "_input")
		if !ok {
			continue
		}
		c.Usage.Celsius = cmp.Or(c.Usage.Celsius, &celsius)
		if celsius < lowestCritical {
			continue
		}
		reading := device.HotSensor{Celsius: celsius, Critical: assumedCritical, Assumed: true}
		if limit, ok := c.askCelsius(sensors + sensor + "_crit"); ok && limit >= lowestCritical {
			reading.Critical, reading.Assumed = limit, false
		}
		if isHottest(reading, c.Health.HotSensor) {
			reading.Name = cmp.Or(c.ask(c.dir, sensors+sensor+"_label"), sensor)
			c.Health.HotSensor = &reading
		}
	}
}

func (c *card) askCelsius(file string) (celsius float64, ok bool) {
	thousandths, ok := small(c.ask(c.dir, file))
	celsius = float64(thousandths) / 1e3
	return celsius, ok && celsius <= highestCelsius
}

// isHottest reports whether a reading has reached its limit, and is further past it than the hottest so far.
func isHottest(reading device.HotSensor, hottest *device.HotSensor) bool {
	excess := reading.Celsius - reading.Critical
	if hottest == nil {
		return excess >= 0
	}
	return excess > hottest.Celsius-hottest.Critical
}

// hwmon returns the path of a card's sensors, with a final slash.
func hwmon(d dir) string {
	numbers := numbered(d.list("hwmon"), "hwmon")
	if len(numbers) == 0 {
		return "hwmon/"
	}
	return "hwmon/hwmon" + strconv.Itoa(numbers[0]) + "/"
}
