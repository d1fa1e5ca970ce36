// A board that is played on: it fits itself to the screen, and turns clicks, taps and keys into cells.
// It knows nothing of the page's state, so any page can use it.

import { Board } from './board.js';
import { html, set } from './dom.js';
import { UNIT, centreCell, layOut, neighbourTowards } from './geometry.js';
import { look } from './preferences.js';
import { about } from './words.js';

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// FINGERTIP is the narrowest cell, in pixels, that one tap plays. On smaller ones the first tap only aims.
const FINGERTIP = 25;

export class PlayableBoard extends Board {
  // cursor is the one cell in the tab order, and aimed the one that waits for a second tap.
  #cursor;
  #aimed;
  // pressed is where the pointer last went down.
  #pressed;
  #shown;
  #style;
  // turnable is false where a text speaks of the board's top and bottom.
  turnable = true;
  // verb, if set, says what choosing a cell does when it is not a move. Any cell can then be aimed at.
  verb = null;
  #confirm = html('button', { type: 'button', class: 'primary confirm', hidden: true });

  // onPlace gets the name of any cell that is chosen, legal or not. The board may be
  // as wide as root's parent, and as high as root's max-height.
  // The button that confirms an aim goes in beside, where it covers no cell.
  constructor(root, beside, onPlace) {
    super(root);
    this.onPlace = onPlace;
    beside.append(this.#confirm);
    this.#confirm.addEventListener('click', () => this.#place(this.#aimed));
    root.addEventListener('pointerdown', (event) => (this.#pressed = event));
    root.addEventListener('click', (event) => this.#click(event));
    root.addEventListener('keydown', (event) => this.#key(event));
    // A click leaves the focus off the board, so that the arrows can mean something else.
    root.addEventListener('mousedown', (event) => {
      event.preventDefault();
      document.activeElement?.blur();
    });
    addEventListener('resize', () => {
      if (!this.#shown || !root.parentNode.clientWidth || this.#turnFor(this.shape) === this.turn) return;
      const { marks, connections } = this;
      this.present(...this.#shown);
      this.annotate(marks);
      this.connect(connections);
    });
  }

  // present shows a position. If playable, its legal cells invite a stone.
  present(shape, position, playable) {
    this.#shown = [shape, position, playable];
    this.#aim();
    const style = { turn: this.#turnFor(shape), coordinates: look.coordinates, guides: look.guides };
    if (shape !== this.shape || JSON.stringify(style) !== this.#style) {
      this.#style = JSON.stringify(style);
      const focused = this.root.contains(document.activeElement);
      this.draw(shape, style);
      set(this.root, { 'aria-label': `${about(shape.game).title} board, size ${shape.size}` });
      this.#moveCursor(centreCell([...this.cells.values()]), focused);
    }
    this.show(position, playable);
  }

  focus() {
    this.#cursor?.node.focus();
  }

  // turnFor returns the player's turn. Failing that, it stands the board on end, with Red's sides
  // still above and below, if that gives clearly larger cells, as on a phone.
  #turnFor(shape) {
    if (this.turnable && shape.game in look.turns) return look.turns[shape.game];
    const [width, height] = [this.root.parentNode.clientWidth, parseFloat(getComputedStyle(this.root).maxHeight)];
    const scale = ({ box }) => Math.min(width / box.width, height / box.height);
    return Number(!shape.upright && scale(layOut(shape, 1)) > 1.15 * scale(layOut(shape, 0)));
  }

  #moveCursor(cell, focus) {
    const from = this.#cursor;
    this.#cursor = cell;
    set(cell.node, { tabindex: 0 });
    if (focus) cell.node.focus();
    if (from !== cell) from?.node.removeAttribute('tabindex');
  }

  #aim(cell) {
    this.#aimed?.node.removeAttribute('data-aimed');
    this.#aimed = cell;
    this.#confirm.hidden = !cell;
    if (!cell) return;
    set(cell.node, { 'data-aimed': true });
    this.#confirm.textContent = `${this.verb ?? 'Play'} ${cell.name}`;
  }

  #place(cell) {
    this.#aim();
    this.#moveCursor(cell);
    this.onPlace(cell.name);
  }

  #click(event) {
    const touch = event.detail > 0 && this.#pressed?.pointerType === 'touch' && this.#pressed;
    this.#pressed = null;
    // Browsers pull a tap's click towards whatever can take the focus. Where the finger came down is exact.
    const target = touch ? document.elementFromPoint(touch.clientX, touch.clientY) : event.target;
    const cell = this.cells.get(target?.closest('.cell')?.dataset.cell);
    if (!cell) return this.#aim();
    const small = UNIT * this.root.getScreenCTM().a * visualViewport.scale < FINGERTIP;
    const open = this.verb || cell.node.matches('[data-next] [data-open]');
    if (touch && small && open && cell !== this.#aimed) this.#aim(cell);
    else this.#place(cell);
  }

  #key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) {
      // The arrows follow the screen, to the nearest quarter of a turn.
      let [columns, rows] = ARROWS[event.key];
      for (let quarters = Math.round(this.turn / 3); quarters > 0; quarters--) [columns, rows] = [rows, -columns];
      this.#moveCursor(neighbourTowards([...this.cells.values()], this.#cursor, columns, rows), true);
    } else if (event.key === 'Enter' || event.key === ' ') {
      this.#place(this.#cursor);
    } else {
      return;
    }
    event.preventDefault();
  }
}
