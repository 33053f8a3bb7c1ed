package chart

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"strconv"
)

// svg writes its own markup, because gonum/plot's is sized in points, has no title, names one
// font and spends twice the bytes on a point.
type svg struct {
	bytes.Buffer
	err error
}

func newSVG(width, height float64, title string) *svg {
	s := &svg{}
	fmt.Fprintf(s, `<svg xmlns="http://www.w3.org/2000/svg" width="%g" height="%g" viewBox="0 0 %[1]g %[2]g" role="img" font-family="%s" stroke-linejoin="round">`+"\n",
		width, height, fontStack)
	fmt.Fprintf(s, "<title>%s</title>\n", html.EscapeString(printable(title)))
	s.fill(box{0, 0, width, height}.corners(), white)
	return s
}

func (s *svg) stroke(line []point, style Style) {
	s.WriteString(`<path d="`)
	s.points('M', line)
	fmt.Fprintf(s, `" fill="none" %s stroke-width="%g"`, paint("stroke", style.Color), style.Width)
	if style.Dashed {
		fmt.Fprintf(s, ` stroke-dasharray="%d %d"`, dash, dashGap)
	}
	s.WriteString("/>\n")
}

func (s *svg) fill(polygon []point, c color.NRGBA) {
	s.WriteString(`<path d="`)
	s.points('M', polygon)
	fmt.Fprintf(s, `z" %s/>`+"\n", paint("fill", c))
}

func (s *svg) dots(centres []point, radius float64, c color.NRGBA) {
	fmt.Fprintf(s, "<g %s>", paint("fill", c))
	for _, p := range centres {
		fmt.Fprintf(s, `<circle cx="%.1f" cy="%.1f" r="%g"/>`, p.x, p.y, radius)
	}
	s.WriteString("</g>\n")
}

func (s *svg) text(at point, text string, l lettering) {
	fmt.Fprintf(s, `<text x="%.1f" y="%.1f" font-size="%g" %s`, at.x, at.y, l.size, paint("fill", l.color))
	switch l.anchor {
	case middle:
		s.WriteString(` text-anchor="middle"`)
	case end:
		s.WriteString(` text-anchor="end"`)
	}
	if len(text) > 6 { // a wider font than the one measured would run into its neighbours
		fmt.Fprintf(s, ` textLength="%.1f" lengthAdjust="spacingAndGlyphs"`, l.width(text))
	}
	if l.bold {
		s.WriteString(` font-weight="bold"`)
	}
	if l.upwards {
		fmt.Fprintf(s, ` transform="rotate(-90 %.1f %.1f)"`, at.x, at.y)
	}
	fmt.Fprintf(s, ">%s</text>\n", html.EscapeString(text))
}

func (s *svg) image(area box, picture image.Image) {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil {
		s.err = err
	}
	fmt.Fprintf(s, `<image x="%.1f" y="%.1f" width="%.1f" height="%.1f" preserveAspectRatio="none" href="data:image/png;base64,%s"/>`+"\n",
		area.left, area.top, area.width(), area.height(), base64.StdEncoding.EncodeToString(encoded.Bytes()))
}

func (s *svg) finish(w io.Writer) error {
	if s.err != nil {
		return s.err
	}
	s.WriteString("</svg>\n")
	_, err := s.WriteTo(w)
	return err
}

// points writes a path command and its points, to a tenth of a pixel.
func (s *svg) points(command byte, points []point) {
	text := append(s.AvailableBuffer(), command)
	for _, p := range points {
		text = append(strconv.AppendFloat(text, math.Round(10*p.x)/10, 'f', -1, 64), ',')
		text = append(strconv.AppendFloat(text, math.Round(10*p.y)/10, 'f', -1, 64), ' ')
	}
	s.Write(text[:len(text)-1])
}

func paint(attribute string, c color.NRGBA) string {
	text := fmt.Sprintf(`%s="#%02x%02x%02x"`, attribute, c.R, c.G, c.B)
	if c.A < 255 {
		text += fmt.Sprintf(` %s-opacity="%.2f"`, attribute, float64(c.A)/255)
	}
	return text
}
