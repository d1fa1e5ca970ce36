// Starts the page. Each module subscribes to the store as it loads, and they
// are told of a change in this order: the layout first, since the board is fitted to it.

import './modes.js';
import './table.js';
import './status.js';
import './settings.js';
import './play.js';
import './moves.js';
import './details.js';
import './review.js';
import './editor.js';
import './analysis.js';
import './explain.js';
import './explorer.js';
import './records.js';
import './look.js';

import { report } from './api.js';
import { $, notify, onClick } from './dom.js';
import { start } from './store.js';

onClick('notice-close', notify);
addEventListener('download', ({ detail }) => ($('loading-text').textContent = detail));
start().catch(report).finally(() => $('loading').remove());
