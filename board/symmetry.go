package board

import "slices"

// findSymmetries tries the twelve turns and flips of the grid, so that a new
// game gets its symmetries without listing them.
func findSymmetries(s *Shape) [][]Move {
	var found [][]Move
	points := slices.Clone(s.points)
	for i := range 12 {
		image, ok := fitOnto(s, points)
		isImage := func(known []Move) bool { return slices.Equal(known, image) }
		if ok && keepsGoals(s, image) && !slices.ContainsFunc(found, isImage) {
			found = append(found, image)
		}
		for j, p := range points {
			points[j] = Point{-p.Y, p.X + p.Y}
			if i == 5 {
				points[j] = Point{points[j].Y, points[j].X}
			}
		}
	}
	return found
}

// fitOnto slides points onto the shape and returns the cell under each.
func fitOnto(s *Shape, points []Point) ([]Move, bool) {
	least := points[0]
	for _, p := range points {
		least = Point{min(least.X, p.X), min(least.Y, p.Y)}
	}
	image := make([]Move, len(points))
	for i, p := range points {
		if image[i] = s.Cell(Point{p.X - least.X, p.Y - least.Y}); !image[i].IsCell() {
			return nil, false
		}
	}
	return image, true
}

// keepsGoals reports whether each goal's borders land on a goal's borders.
func keepsGoals(s *Shape, image []Move) bool {
	for _, goal := range s.rules.Goals {
		if !slices.ContainsFunc(s.rules.Goals, func(other Goal) bool {
			return other.Colour == goal.Colour && landsOn(s, image, goal, other)
		}) {
			return false
		}
	}
	return true
}

func landsOn(s *Shape, image []Move, from, to Goal) bool {
	for i, border := range s.rules.Borders {
		if from.Borders&(1<<i) == 0 {
			continue
		}
		common := to.Borders
		for _, cell := range border.Cells {
			common &= s.touches[image[cell]]
		}
		if common == 0 {
			return false
		}
	}
	return true
}
