package linalg

import (
	"context"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// The three ways in which a product is shared between cores.

// longSums reports whether c is small, and its sums long enough to share between cores.
func (p *product) longSums(depth int) bool {
	rows, cols := p.c.Dims()
	small := rows*cols <= blockSide*blockSide || p.symmetric && cols <= 2*blockSide
	return small && depth > 2*max(rows, cols) && rows*cols*depth >= 2*taskWork
}

// spares holds memory that all the tasks of one product share.
var spares shelf[[]float64]

// releaseSpare gives memory back, unless it is too much to leave lying about.
func releaseSpare(memory *[]float64) {
	if cap(*memory) <= 3<<19 {
		spares.put(memory)
	}
}

// sharePanels computes a large symmetric product. Each column of the factor serves many blocks of
// c, so a panel of its rows is packed once for all of them.
func (p product) sharePanels(ctx context.Context, depth int) error {
	cols, width, inQuads := p.c.cols, evenSide(p.c.cols), p.suitsQuads()
	count, size := roundUp(cols, width)/width, min(depth, sharedDepth)*paddedStride(width)
	if inQuads {
		_, size = quadNumbers(min(depth, sharedDepth), width)
	}
	strips, quadStrips := make([]View, count), make([]quads, count)
	memory := spares.take()
	defer releaseSpare(memory)
	resize(memory, count*size)
	for lo := 0; lo < depth; lo, p.beta = lo+sharedDepth, 1 {
		err := parallel.For(ctx, count, func(s int) error {
			strip, buffer := p.b.block(lo, min(lo+sharedDepth, depth), s*width, min((s+1)*width, cols)), (*memory)[s*size:]
			if inQuads {
				quadStrips[s] = strip.inQuads(&buffer)
			} else {
				strips[s] = strip.packed(&buffer)
			}
			return nil
		})
		if err != nil {
			return err
		}
		if err := parallel.For(ctx, count*count, func(t int) error {
			i, j := t/count, t%count
			if j < i {
				return nil
			}
			c := p.c.block(i*width, min((i+1)*width, cols), j*width, min((j+1)*width, cols))
			block := product{alpha: p.alpha, beta: p.beta, a: strips[i].T(), b: strips[j], c: c, symmetric: i == j}
			if !inQuads {
				return block.runBlock(ctx)
			}
			block.runPacked(quadStrips[i], quadStrips[j])
			return nil
		}); err != nil {
			return err
		}
	}
	return nil
}

// splitBlocks gives each task some blocks of c.
func (p product) splitBlocks(ctx context.Context, work int) error {
	rows, cols := p.c.Dims()
	height, width := evenSide(rows), evenSide(cols)
	across := roundUp(cols, width) / width
	blocks := across * (roundUp(rows, height) / height)
	return parallel.Chunks(ctx, blocks, 1+blocks*(taskWork/16)/(work+1), func(lo, hi int) (err error) {
		for t := lo; t < hi && err == nil; t++ {
			top, left := t/across*height, t%across*width
			if p.symmetric && left < top {
				continue
			}
			bottom, right := min(top+height, rows), min(left+width, cols)
			block := p
			block.a, block.b, block.c = p.a.Rows(top, bottom), p.b.Cols(left, right), p.c.block(top, bottom, left, right)
			block.symmetric = p.symmetric && left == top
			err = block.runBlock(ctx)
		}
		return err
	})
}

// evenSide cuts a side into blocks of nearly one size that hold whole tiles.
func evenSide(n int) int {
	blocks := roundUp(n, blockSide) / blockSide
	return roundUp(roundUp(n, blocks)/blocks, 3*widestVector)
}

// splits returns into how many parts to cut the sums of a product with so many entries.
func splits(entries, work int) int {
	return max(1, min(mostSplits, work/taskWork, max(4, 4*blockValues/max(1, entries)))&^1)
}

// splitSums gives each task a part of every sum, for a small c with long sums.
func (p product) splitSums(ctx context.Context, depth, parts int) error {
	rows, cols := p.c.Dims()
	memory := spares.take()
	defer releaseSpare(memory)
	stride := roundUp(cols, widestVector)
	sums := strided(resize(memory, (parts-1)*rows*stride), (parts-1)*rows, cols, stride)
	tallies := array.New(parts, len(p.tally))
	err := parallel.For(ctx, parts, func(t int) error {
		part, lo, hi := p, t*depth/parts, (t+1)*depth/parts
		if part.a, part.b = p.a.Cols(lo, hi), p.b.Rows(lo, hi); t > 0 {
			part.beta, part.c = 0, sums.Rows((t-1)*rows, t*rows)
		}
		if p.tally != nil {
			part.tally = tallies.Row(t)
		}
		return part.runBlock(ctx)
	})
	copy(p.tally, TMulVec(tallies, array.Ones(parts)))
	for i := 0; i < sums.rows && err == nil; i++ {
		from := 0
		if p.symmetric {
			from = i % rows
		}
		axpy(1, sums.row(i)[from:], p.c.row(i % rows)[from:])
	}
	return err
}
