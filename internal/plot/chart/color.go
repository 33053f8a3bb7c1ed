package chart

import "image/color"

// The colours of marks. The hues are Okabe and Ito's, which colour-blind readers can tell apart.
var (
	Blue   = rgb(0x0072b2)
	Red    = rgb(0xd55e00)
	Green  = rgb(0x009e73)
	Orange = rgb(0xe69f00)
	Ink    = rgb(0x1f2933)
	Grey   = rgb(0x7b8794)

	// Hues are the colours of groups, in the order of use.
	Hues = []color.NRGBA{Blue, Red, Green, rgb(0xcc79a7), Orange, rgb(0x56b4e9), rgb(0x882255), rgb(0x666666)}
)

var (
	white     = rgb(0xffffff)
	muted     = rgb(0x52606d)
	gridColor = rgb(0xe8ebef)
	axisColor = rgb(0xb4bcc6)

	// Stops of the colour scales: viridis, and ColorBrewer's blue to red and white to blue.
	sequential = ramp{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725}
	diverging  = ramp{0x2166ac, 0x4393c3, 0x92c5de, 0xd1e5f0, 0xf7f7f7, 0xfddbc7, 0xf4a582, 0xd6604d, 0xb2182b}
	blues      = ramp{0xf7fbff, 0xc6dbef, 0x6baed6, 0x2171b5, 0x08306b}
)

// Hue returns the colour of group k.
func Hue(k int) color.NRGBA { return Hues[k%len(Hues)] }

// Fade returns a colour with its opacity multiplied by a share.
func Fade(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(float64(c.A) * opacity)
	return c
}

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

type ramp []uint32

// at returns the colour at a share of the way from the first stop to the last.
func (r ramp) at(share float64) color.NRGBA {
	place := share * float64(len(r)-1)
	k := min(int(place), len(r)-2)
	from, to := rgb(r[k]), rgb(r[k+1])
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (place-float64(k))*(float64(b)-float64(a)) + 0.5) }
	return color.NRGBA{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: 255}
}
