package chart

import (
	"image"
	"image/color"
	"image/png"
	"io"
	"math"

	"golang.org/x/image/draw"
	"golang.org/x/image/vector"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

// density is how many pixels of a PNG span a CSS pixel.
const density = 2

// raster draws on gonum/plot's image canvas, with one of its points for a CSS pixel.
type raster struct {
	canvas *vgimg.Canvas
	height float64
	filler vector.Rasterizer
}

func newRaster(width, height float64) *raster {
	return &raster{height: height, canvas: vgimg.NewWith(vgimg.UseWH(vg.Length(width), vg.Length(height)), vgimg.UseDPI(density*int(vg.Inch)))}
}

func (r *raster) place(p point) vg.Point {
	return vg.Point{X: vg.Length(p.x), Y: vg.Length(r.height - p.y)}
}

func (r *raster) path(points []point) vg.Path {
	path := make(vg.Path, 0, len(points)+1)
	path.Move(r.place(points[0]))
	for _, p := range points[1:] {
		path.Line(r.place(p))
	}
	return path
}

func (r *raster) stroke(line []point, style Style) {
	r.canvas.SetColor(style.Color)
	r.canvas.SetLineWidth(vg.Length(style.Width))
	var dashes []vg.Length
	if style.Dashed {
		dashes = []vg.Length{dash, dashGap}
	}
	// The canvas's time is quadratic in how often a path crosses a row, so a line goes in pieces.
	const piece = 8
	travelled := 0.0
	for from := 0; from < len(line)-1; from += piece {
		points := line[from:min(from+piece+1, len(line))]
		r.canvas.SetLineDash(dashes, vg.Length(travelled))
		r.canvas.Stroke(r.path(points))
		for k, p := range points[1:] {
			travelled += math.Hypot(p.x-points[k].x, p.y-points[k].y)
		}
	}
}

// fill has a rasteriser of its own, whose time goes by area, because a band cannot go in pieces.
func (r *raster) fill(polygon []point, c color.NRGBA) {
	var bounds image.Rectangle
	for _, p := range polygon {
		x, y := int(density*p.x), int(density*p.y)
		bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
	}
	if bounds = bounds.Intersect(r.canvas.Image().Bounds()); bounds.Empty() {
		return
	}
	within := func(p point) (x, y float32) {
		return float32(density*p.x - float64(bounds.Min.X)), float32(density*p.y - float64(bounds.Min.Y))
	}
	r.filler.Reset(bounds.Dx(), bounds.Dy())
	r.filler.MoveTo(within(polygon[0]))
	for _, p := range polygon[1:] {
		r.filler.LineTo(within(p))
	}
	r.filler.ClosePath()
	r.filler.Draw(r.canvas.Image(), bounds, image.NewUniform(c), image.Point{})
}

func (r *raster) dots(centres []point, radius float64, c color.NRGBA) {
	var outline [16]point
	for _, centre := range centres {
		for k := range outline {
			sin, cos := math.Sincos(2 * math.Pi * float64(k) / float64(len(outline)))
			outline[k] = point{centre.x + radius*cos, centre.y + radius*sin}
		}
		r.fill(outline[:], c)
	}
}

func (r *raster) text(at point, text string, l lettering) {
	r.canvas.Push()
	defer r.canvas.Pop()
	r.canvas.SetColor(l.color)
	origin, before := r.place(at), vg.Length(float64(l.anchor)*l.width(text))
	if l.upwards {
		r.canvas.Translate(origin)
		r.canvas.Rotate(math.Pi / 2)
		r.canvas.Translate(origin.Scale(-1))
	}
	origin.X -= before
	r.canvas.FillString(l.face(), origin, text)
}

func (r *raster) image(area box, picture image.Image) {
	pixel := func(v float64) int { return int(math.Round(density * v)) }
	target := image.Rect(pixel(area.left), pixel(area.top), pixel(area.right), pixel(area.bottom))
	direct := image.NewRGBA(picture.Bounds()) // scales several times faster than a paletted image
	draw.Draw(direct, direct.Rect, picture, image.Point{}, draw.Src)
	draw.ApproxBiLinear.Scale(r.canvas.Image(), target, direct, direct.Rect, draw.Src, nil)
}

func (r *raster) finish(w io.Writer) error {
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, r.canvas.Image())
}
