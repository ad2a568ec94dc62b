// A dialog that the page draws is made modal, and gives the focus back when it goes.

/** What had the focus before the first of a run of dialogs. @type {HTMLElement | undefined} */
let opener;

/**
 * @param {() => void} draw changes the document
 * @param {Dispatch} dispatch hears the action in a dialog's data-close
 */
export function drawWithDialogs(draw, dispatch) {
  const previous = document.querySelector("dialog");
  if (!previous) opener = /** @type {HTMLElement} */ (document.activeElement);
  draw();
  const dialog = document.querySelector("dialog");
  if (dialog && dialog !== previous) {
    dialog.open = false;
    dialog.showModal();
    dialog.onclose = () => dispatch(dialog.dataset.close ?? "", "", "");
  } else if (previous && !dialog) {
    opener?.focus();
  }
}
