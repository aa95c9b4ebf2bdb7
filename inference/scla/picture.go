package scla

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// The layout of a picture, in pixels.
const (
	margin    = 24
	padding   = 6
	boxHeight = 24
	rowHeight = 40
	columnGap = 64
	maxLabel  = 48 // characters
)

// PNG draws the call graph from left to right, a column for each depth. It returns nil if the function calls nothing.
func (c *Context) PNG() ([]byte, error) {
	if len(c.graph[0].calls) == 0 {
		return nil, nil
	}
	boxes, bounds := layOut(c.graph)
	picture := image.NewGray(image.Rect(0, 0, bounds.Max.X+margin, bounds.Max.Y+margin))
	draw.Draw(picture, picture.Bounds(), image.White, image.Point{}, draw.Src)
	for _, n := range c.graph {
		for _, callee := range n.calls {
			from, to := boxes[n], boxes[callee]
			start, end := image.Pt(from.Max.X, from.Min.Y+boxHeight/2), image.Pt(to.Min.X, to.Min.Y+boxHeight/2)
			if callee.depth > n.depth {
				drawArrow(picture, start, end)
				continue
			}
			// A call that leads back goes round the boxes, through the gap above its target.
			right, left, above := start.X+margin/2, end.X-margin*2/3, to.Min.Y-(rowHeight-boxHeight)/2
			drawArrow(picture, start, image.Pt(right, start.Y), image.Pt(right, above), image.Pt(left, above), image.Pt(left, end.Y), end)
		}
	}
	for n, box := range boxes {
		draw.Draw(picture, box, image.Black, image.Point{}, draw.Src)
		draw.Draw(picture, box.Inset(1), image.White, image.Point{}, draw.Src)
		pen := font.Drawer{Dst: picture, Src: image.Black, Face: basicfont.Face7x13, Dot: fixed.P(box.Min.X+padding, box.Max.Y-padding-2)}
		pen.DrawString(label(n))
	}
	var file bytes.Buffer
	err := png.Encode(&file, picture)
	return file.Bytes(), err
}

func label(n *node) string {
	name := n.decl.QualifiedName()
	return name[max(0, len(name)-maxLabel):]
}

// layOut relies on the nodes being in order of depth.
func layOut(graph []*node) (boxes map[*node]image.Rectangle, bounds image.Rectangle) {
	boxes = map[*node]image.Rectangle{}
	corner := image.Pt(margin, margin)
	for i, n := range graph {
		if i > 0 && n.depth > graph[i-1].depth {
			corner = image.Pt(bounds.Max.X+columnGap, margin)
		}
		boxes[n] = image.Rectangle{corner, corner.Add(image.Pt(len(label(n))*basicfont.Face7x13.Advance+2*padding, boxHeight))}
		bounds, corner.Y = bounds.Union(boxes[n]), corner.Y+rowHeight
	}
	return boxes, bounds
}

func drawArrow(picture *image.Gray, path ...image.Point) {
	var angle float64
	for i, to := range path[1:] {
		step := to.Sub(path[i])
		angle = math.Atan2(float64(step.Y), float64(step.X))
		drawRay(picture, path[i], angle, math.Hypot(float64(step.X), float64(step.Y)))
	}
	const barbAngle, barbLength = 0.85 * math.Pi, 9
	drawRay(picture, path[len(path)-1], angle+barbAngle, barbLength)
	drawRay(picture, path[len(path)-1], angle-barbAngle, barbLength)
}

func drawRay(picture *image.Gray, from image.Point, angle, length float64) {
	sin, cos := math.Sincos(angle)
	for d := 0.0; d <= length; d += 0.5 {
		picture.SetGray(from.X+int(math.Round(d*cos)), from.Y+int(math.Round(d*sin)), color.Gray{})
	}
}
