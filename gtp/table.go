package gtp

import (
	"strings"

	"hexane/internal/knowledge"
	"hexane/internal/support/version"
)

// commandTable lists every command, and returns them by name.
func commandTable() map[string]command {
	const analysisArguments = " [COLOUR] [CENTISECONDS] [KEY VALUE]..."
	list := []command{
		// The protocol itself.
		{usage: "protocol_version", run: says("2")},
		{usage: "name", run: says("hexane")},
		{usage: "version", run: says(version.Number)},
		{usage: "komi POINTS", run: says("")},
		{usage: "known_command NAME", run: (*session).knownCommand},
		{usage: "list_commands", run: (*session).listCommands},
		{usage: "quit", run: (*session).quit},

		// The board.
		{usage: "boardsize COLUMNS [ROWS]", run: (*session).boardSize},
		{usage: "rectangular_boardsize COLUMNS [ROWS]", run: (*session).boardSize},
		{usage: "hexane-game [NAME [SIZE]]", run: (*session).chooseGame},
		{usage: "clear_board", run: (*session).clearBoard},
		{usage: "play COLOUR MOVE", run: (*session).play},
		{usage: "play-game [MOVE...]", run: (*session).playGame},
		{usage: "set_position [COLOUR CELL]...", run: (*session).setPosition},
		{usage: "undo", run: (*session).undo},
		{usage: "showboard", run: (*session).showBoard, menu: "string/Show board/showboard"},
		{usage: "final_score", run: (*session).finalScore, menu: "string/Final score/final_score"},
		{usage: "all_legal_moves [COLOUR]", run: (*session).legalMoves, menu: "plist/Legal moves/all_legal_moves"},

		// Records.
		{usage: "loadsgf FILE [MOVE_NUMBER]", run: (*session).loadSGF},
		{usage: "printsgf [FILE [--force]]", run: (*session).printSGF},

		// The engine's moves.
		{usage: "genmove COLOUR", run: (*session).genMove},
		{usage: "reg_genmove COLOUR", run: (*session).regGenMove, menu: "plist/Suggest a move/reg_genmove %m"},
		{usage: "genmove_debug COLOUR", run: (*session).genMove},
		{usage: "search_debug COLOUR", run: (*session).regGenMove},
		// The reader has already cut short whatever came before these two.
		{usage: "stop", run: (*session).stop},
		{usage: "gogui-interrupt", run: (*session).stop},

		// Clocks.
		{usage: "time_settings MAIN BYO_YOMI STONES", run: (*session).timeSettings},
		{usage: "kgs-time_settings SYSTEM [SECONDS...]", run: (*session).timeSystem},
		{usage: "kata-time_settings SYSTEM [SECONDS...]", run: (*session).timeSystem},
		{usage: "time_left [COLOUR [SECONDS [STONES]]]", run: (*session).timeLeft},

		// Settings.
		{usage: "hexane-param [NAME [VALUE]]", run: paramCommand(hexaneParams), menu: "param/Engine settings/hexane-param"},
		// A referee can find this one with known_command, and so tell hexane from MoHex.
		{usage: "hexane-playouts COUNT", run: (*session).setPlayouts},
		{usage: "param_game [NAME [VALUE]]", run: paramCommand(gameParams)},
		{usage: "param_mohex [NAME [VALUE]]", run: paramCommand(moHexParams)},
		{usage: "param_dfpn [NAME [VALUE]]", run: paramCommand(solverParams), menu: "param/Solver settings/param_dfpn"},

		// Live analysis.
		{usage: "kata-analyze" + analysisArguments, run: analyzeWithInfo(kataShare)},
		{usage: "lz-analyze" + analysisArguments, run: analyzeWithInfo(leelaShare)},
		{usage: "kata-genmove_analyze" + analysisArguments, run: genMoveWithInfo(kataShare)},
		{usage: "lz-genmove_analyze" + analysisArguments, run: genMoveWithInfo(leelaShare)},
		{usage: "gogui-gfx-analyze" + analysisArguments, run: (*session).gfxAnalyze, menu: "gfx/Live analysis/gogui-gfx-analyze %m"},

		// The solver.
		{usage: "dfpn-solve-state [COLOUR]", run: (*session).solveState, menu: "string/Solve/dfpn-solve-state %m"},
		{
			usage: "dfpn-solver-find-winning [COLOUR]", run: (*session).findWinning,
			menu: "plist/Solve every move/dfpn-solver-find-winning %m",
		},

		// Connections and inferior cells.
		{usage: "vc-build [COLOUR]", run: markCells(knowledge.Full), menu: "inferior/Must-play region/vc-build %m"},
		{
			usage: "compute-inferior [COLOUR]", run: markCells(knowledge.Local),
			menu: "inferior/Inferior cells/compute-inferior %m",
		},
		{usage: "hexane-threats COLOUR", run: (*session).threats, menu: "vc/Winning connections/hexane-threats %m"},
		{
			usage: "hexane-connections COLOUR CELL", run: (*session).connections,
			menu: "vc/Connections of a cell/hexane-connections %m %p",
		},

		// The GUIs' menus.
		{usage: "hexgui-analyze_commands", run: (*session).hexGuiMenu},
		{usage: "gogui-analyze_commands", run: (*session).goGuiMenu},

		// For clients written for KataHex, which also use live analysis.
		{usage: "kata-raw-nn SYMMETRY", run: (*session).rawNetwork},
		{usage: "kata-list-params", run: (*session).listKataParams},
		{usage: "kata-get-param NAME", run: paramCommand(kataParams)},
		{usage: "kata-set-param NAME VALUE", run: paramCommand(kataParams)},
		{usage: "clear_cache", run: (*session).clearCache},
	}
	table := make(map[string]command, len(list))
	for _, c := range list {
		name, _, _ := strings.Cut(c.usage, " ")
		table[name] = c
	}
	return table
}
