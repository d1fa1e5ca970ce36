package practice

// Lessons returns the built-in lessons, in the order to take them.
func Lessons() []Lesson { return []Lesson{bridges, templates, ladders, blocking, swapping} }

var bridges = Lesson{Title: "Bridges", Exercises: []Exercise{{
	ID: "keep-a-bridge",
	Diagram: draw(`
		. . . + +
		 . O . X O
		  O . o + O
		   . . X O .
		    . + + . .`),
	Task: "Two stones that share two empty neighbours form a bridge: if Blue takes one of those cells, you take the other. " +
		"Blue has just cut into your bridge from d2 to c4. Mend it, and go on until your chain is solid from top to bottom.",
	Moral:    "A bridge cannot be cut, as long as you answer at once. Until it is attacked, spend your moves elsewhere.",
	Answers:  "d3",
	ToTheEnd: true,
}, {
	ID: "make-a-bridge",
	Diagram: draw(`
		. . . . .
		 . O . X .
		  . O . . .
		   . . . O .
		    . . . . .`),
	Task:    "A step to the next cell is too slow here. Find the cell that makes a bridge to d2 and another to the bottom.",
	Moral:   "One stone crossed two rows. Bridges are twice as fast as a solid line, and just as safe.",
	Answers: "c4",
}, {
	ID: "cut-two-bridges",
	Diagram: draw(`
		. . . . X
		 . . . O X
		  . O . . O
		   . X O O .
		    . . . . .`),
	Task:    "Blue seems joined, by a bridge from b3 to d2 and another from d2 to c4. But both rely on the same cell. Take it.",
	Moral:   "Blue could mend only one of them. Two links are safe together only if they share no cell.",
	Answers: "c3",
}}}

var templates = Lesson{Title: "Edge templates", Exercises: []Exercise{{
	ID: "second-row",
	Diagram: draw(`
		. . . X .
		 . . X O .
		  O X O . .
		   . X O . .
		    o + . . .`),
	Task: "An edge template is a patch of empty cells through which a stone is sure to reach its side. " +
		"On the second row it is just the two cells below. Blue has taken one of them.",
	Moral:   "A stone on the second row has a bridge to its side.",
	Answers: "b5",
}, {
	ID: "ziggurat",
	Diagram: draw(`
		. . . X .
		 . . O X O
		  . O O X +
		   . O o + +
		    . + + + +`),
	Task: "On the third row a stone needs eight cells, a shape called the ziggurat. It holds two routes that share no cell: " +
		"a step to c4, and a bridge to e4. Blue has blocked the first. Take the second.",
	Moral:   "From e4 there is a bridge back to d3 and another to the bottom. A step to d4, with its own bridge to the bottom, wins too.",
	Answers: "d4 e4",
	Line:    "e4",
}, {
	ID: "ziggurat-again",
	Diagram: draw(`
		. . . X .
		 . . O X O
		  . O O X +
		   . O + + o
		    . + + + +`),
	Task:    "The same ziggurat, but now Blue blocks the other route. Reach the bottom.",
	Moral:   "Blue has one move and you have two routes. So count a stone with an empty ziggurat as joined to its side.",
	Answers: "c4 d4 b5 c5 d5",
}, {
	ID: "fourth-row",
	Diagram: draw(`
		. . . . X . .
		 . . . . X . .
		  . . . O X O O
		   . . O O X + O
		    . O + + o + +
		     . + + + + + +
		      + + + + + + +`),
	Task:    "On the fourth row a stone needs nineteen cells. Blue blocks straight ahead. Step round to where a ziggurat is still empty.",
	Moral:   "Large templates are built from small ones: whatever Blue takes, you move to a smaller template that is whole.",
	Answers: "f4 d5 f5",
	Line:    "d5",
}}}

var ladders = Lesson{Title: "Ladders", Exercises: []Exercise{{
	ID: "hold-a-ladder",
	Diagram: draw(`
		. . . . X X
		 . . O O O X
		  O O . X o .
		   . . X . . .
		    . X . . . .
		     . . . . . .`),
	Task: "In a ladder one player runs along the edge, threatening to reach it with every stone, and the other blocks each time. " +
		"Blue is running down the right side. Keep Blue from it.",
	Moral:   "With no stone waiting for it, a ladder gets nowhere, and the defender's wall wins.",
	Answers: "f3",
	Line:    "f3 e4 f4 e5 f5",
}, {
	ID: "ladder-escape",
	Diagram: draw(`
		. . X . . . .
		 . . X . . . .
		  . O X O . . .
		   . O X O O O O
		    O X O . . . .
		     O X . . . X .
		      O o . . . . .`),
	Task:    "Now the ladder is yours, and your stone on f6 waits in its path. Push along the second row until you meet it.",
	Moral:   "A stone like f6 is a ladder escape. Before you start a ladder, look at what lies at its end.",
	Answers: "c6",
	Line:    "c6 c7 d6 d7 e6",
}, {
	ID: "third-row-ladder",
	Diagram: draw(`
		. . X . . . .
		 . . X . . . .
		  . O X O . . .
		   . O X O O O O
		    O X . . . . .
		     O o . . . X .
		      . . . . . . .`),
	Task:    "Blue holds you to the third row this time. Will the same stone do as an escape?",
	Moral:   "It will. With room above it, a stone on the second row escapes ladders on the third row too.",
	Answers: "c5",
	Line:    "c5 c6 d5 d6 e5",
}, {
	ID: "escape-with-a-threat",
	Diagram: draw(`
		. . X . . .
		 . . X . . .
		  O X O X . .
		   O X O . O .
		    . X . . . .
		     O o . . . .`),
	Task:    "This ladder has no escape, and pushing it loses. Place an escape first, on a cell where it also threatens to join d3.",
	Moral:   "Blue could stop the ladder or the link to d3, but not both. An escape that makes a second threat costs no move.",
	Answers: "d5",
}}}

var blocking = Lesson{Title: "Blocking", Exercises: []Exercise{{
	ID: "block-from-a-distance",
	Diagram: draw(`
		. . . . . .
		 . . . . . .
		  . O o . . .
		   . . . . . .
		    . . . . . X
		     . . . . . .`),
	Task: "Blue is heading for the right side, and walks round any stone that touches c3. " +
		"Block from further away, on the cell to which Blue would like to bridge. Then win the game.",
	Moral:   "From a distance you have time for a second stone, whichever way Blue turns.",
	Answers: "e2",
}, {
	ID: "block-two-threats",
	Diagram: draw(`
		. . X . .
		 . . . . O
		  . O . . .
		   . . . o .
		    . X . . .`),
	Task: "Blue threatens to win at d2, with a bridge back to b3. Blue also threatens c4, with another bridge to b3. " +
		"Find the one cell that both threats need. Then win the game.",
	Moral:   "List your opponent's threats and the cells that each needs. Only a cell on every list can save you.",
	Answers: "c3",
}}}

var swapping = Lesson{Title: "The swap", Exercises: []Exercise{{
	ID: "swap-the-centre",
	Diagram: draw(`
		. . . . .
		 . . . . .
		  . . x . .
		   . . . . .
		    . . . . .`),
	Task: "You are Blue now, joining left to right. Under the swap rule you may take over Red's first stone instead of replying: " +
		"it is mirrored and turns blue, and Red moves again. Swap or reply, and then win.",
	Moral:   "The centre wins for whoever owns it, so a first move there is simply taken away.",
	Answers: "swap-pieces",
	Swap:    true,
}, {
	ID: "leave-a-weak-stone",
	Diagram: draw(`
		. . x . .
		 . . . . .
		  . . . . .
		   . . . . .
		    . . . . .`),
	Task:    "Red opens in the middle of Red's own side. Is that stone worth more than the move? Swap or reply, and then win.",
	Moral:   "A stone on its own first row does little. Leave it, and play near the centre.",
	Answers: "d2 c3 b4",
	Swap:    true,
}, {
	ID: "swap-the-corner",
	Diagram: draw(`
		. . . . x
		 . . . . .
		  . . . . .
		   . . . . .
		    . . . . .`),
	Task: "Red opens on the first row again, but in the blunt corner, at the end of the short diagonal. Swap or reply, and then win.",
	Moral: "The blunt corner is stronger than it looks. When you open a game yourself, choose a stone like this, " +
		"near an edge and hard to judge.",
	Answers: "swap-pieces",
	Swap:    true,
}}}
