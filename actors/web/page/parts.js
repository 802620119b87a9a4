// The pieces that pages are made of.

import { html } from './dom.js';
import { statusText } from './words.js';

/** @import { Child, Children } from './dom.js' */
/** @typedef {'good' | 'warn' | 'bad' | 'info' | 'plain'} Tone */

/** @type {Record<string, Tone>} */
const STATUS_TONES = {
  RUNNING: 'good',
  COMPLETED: 'good',
  FINISHED: 'info',
  STOPPED: 'info',
  'IN PROGRESS': 'info',
  RESTARTING: 'warn',
  CANCELLING: 'warn',
  FAILING: 'bad',
  FAILED: 'bad',
};

/** @param {string} id @param {string} title @param {Child | Child[]} aside @param {Children} content */
export function card(id, title, aside, ...content) {
  const header = html('header', '', html('h2', '', title), html('div', 'aside', aside));
  return html('section', { id, class: 'card' }, header, ...content);
}

/** @param {string} label @param {string} value @param {string} note @param {Tone} tone */
export function tile(label, value, note, tone = 'plain') {
  return html(
    'div',
    { class: `tile ${tone}`, 'data-label': label },
    html('div', 'label', label),
    html('div', value.length > 12 ? 'value long' : 'value', value),
    html('div', 'note', note),
  );
}

/** @param {string} text @param {Tone} tone */
export function pill(text, tone) {
  return html('span', `pill ${tone}`, text);
}

/** @param {string} status */
export function statusPill(status) {
  return pill(statusText(status), STATUS_TONES[status] ?? 'plain');
}

/** A user's text on one line, which can neither widen the page nor turn its neighbors around. @param {string} text */
export function named(text) {
  return html('bdi', { class: 'name', title: text }, text);
}

/** @param {Tone} tone @param {Children} content */
export function notice(tone, ...content) {
  return html('div', { class: `notice ${tone}` }, ...content);
}

/** @param {string} text */
export function emptyNote(text) {
  return html('p', 'empty', text);
}

/** @param {string} mark The class of its swatch. @param {string} text */
export function legend(mark, text) {
  return html('span', 'legend', html('i', mark), text);
}

/** @param {number} share From 0 to 1. */
export function percent(share) {
  return `${(100 * Math.min(Math.max(share, 0), 1)).toFixed(2)}%`;
}

/** @param {Record<string, number>} shares By the class of each part. */
export function meter(shares) {
  const parts = Object.entries(shares).map(([part, share]) =>
    html('i', { class: part, style: `width:${percent(share)}` }),
  );
  return html('span', 'meter', parts);
}

/**
 * @template Row
 * @param {Row[]} rows
 * @param {{title: string, cell: (row: Row, index: number) => Child | Child[], isNumber?: boolean}[]} columns
 */
export function table(rows, columns) {
  const classes = columns.map((column) => (column.isNumber ? 'number' : ''));
  const head = html(
    'tr',
    '',
    columns.map((column, at) => html('th', classes[at], column.title)),
  );
  const body = rows.map((row, index) =>
    html(
      'tr',
      '',
      columns.map((column, at) => html('td', classes[at], column.cell(row, index))),
    ),
  );
  return html('div', 'scroller', html('table', '', html('thead', '', head), html('tbody', '', body)));
}

/** Labels along a horizontal axis. @param {{at: number, text: string}[]} ticks */
export function axis(ticks) {
  return html(
    'div',
    'axis',
    ticks.map(({ at, text }) => html('span', { style: `left:${percent(at)}` }, text)),
  );
}

/** A labelled vertical line across a plot. @param {number} at @param {string} text @param {string} kind */
export function marker(at, text, kind) {
  return html(
    'div',
    { class: `marker ${kind} ${at > 0.7 ? 'flipped' : ''}`, style: `left:${percent(at)}` },
    html('span', '', text),
  );
}
