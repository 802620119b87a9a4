// Cancel and savepoint.

import { html } from './dom.js';
import { named, notice } from './parts.js';
import { request, requestSavepoint } from './server.js';
import { view, viewChanged } from './view.js';

/** @import { Job } from './types.js' */

/**
 * @param {Job} job @param {string} meanwhile @param {string} failure
 * @param {() => Promise<string | void>} work Gives the folder of a savepoint that is to be shown.
 */
async function act(job, meanwhile, failure, work) {
  Object.assign(view, { isActing: true, outcome: { job: job.id, tone: 'info', text: meanwhile } });
  viewChanged();
  try {
    const detail = await work();
    view.outcome = detail ? { job: job.id, tone: 'good', text: 'The savepoint is complete', detail } : null;
  } catch (error) {
    view.outcome = { job: job.id, tone: 'bad', text: failure, detail: error instanceof Error ? error.message : '' };
  }
  view.isActing = false;
  viewChanged();
}

/** @param {Job} job */
function askToCancel(job) {
  /** @param {string} id @param {string} kind @param {string} text @param {() => unknown} then */
  const choice = (id, kind, text, then) => {
    const onclick = () => {
      dialog.close();
      then();
    };
    return html('button', { id, class: kind, onclick }, text);
  };
  const stop = async () => void (await requestSavepoint(job.id, 'stop'));
  const cancel = async () => void (await request(`/jobs/${job.id}?mode=cancel`, 'PATCH'));
  /** @type {HTMLDialogElement} */
  const dialog = html(
    'dialog',
    '',
    html('h2', '', 'Cancel ', named(job.name), '?'),
    html(
      'p',
      '',
      'It ends at once, and its last checkpoint stays. To commit its output up to now, stop it with a savepoint.',
    ),
    html(
      'div',
      'buttons',
      choice('keep-running', '', 'Keep running', () => {}),
      choice('confirm-stop', '', 'Stop with a savepoint', () =>
        act(job, 'Stopping…', 'The job has not stopped cleanly', stop),
      ),
      choice('confirm-cancel', 'danger filled', 'Cancel job', () =>
        act(job, 'Canceling…', 'The job was not canceled', cancel),
      ),
    ),
  );
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}

/** @param {Job} job */
export function jobButtons(job) {
  if (job.hasEnded) return [];
  const save = () =>
    act(job, 'Taking a savepoint…', 'There is no savepoint', () => requestSavepoint(job.id, 'savepoints'));
  return [
    html(
      'button',
      { id: 'savepoint', disabled: view.isActing || job.status !== 'RUNNING', onclick: save },
      'Take savepoint',
    ),
    html('button', { id: 'cancel', class: 'danger', onclick: () => askToCancel(job) }, 'Cancel job…'),
  ];
}

/** @param {Job} job */
export function outcomeNotice(job) {
  if (view.outcome?.job !== job.id) return null;
  const { tone, text, detail } = view.outcome;
  const dismiss = () => {
    view.outcome = null;
    viewChanged();
  };
  return notice(
    tone,
    html('p', { class: 'cause', role: 'status' }, text),
    detail ? html('pre', '', detail) : null,
    !view.isActing && html('button', { class: 'dismiss', 'aria-label': 'Dismiss', onclick: dismiss }, '×'),
  );
}
