// Copies text. Browsers keep navigator.clipboard from a page on plain http, where the older command still works.

/** @param {string} text */
export async function copy(text) {
  if (isSecureContext) return navigator.clipboard.writeText(text);
  const supply = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    event.stopPropagation();
  };
  document.addEventListener("copy", supply, { capture: true });
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", supply, { capture: true });
  if (!isCopied) throw new Error("select the text, and copy it yourself");
}
