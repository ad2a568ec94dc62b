// The browser's history, whose entries keep the page's whereabouts: see ui/internal/state/whereabouts.go.

/** Those of the present entry, if the page has been there before. @returns {string | undefined} */
export const whereabouts = () => history.state?.whereabouts;

/** @param {Dispatch} dispatch */
export function createHistory(dispatch) {
  addEventListener("popstate", () => {
    const earlier = whereabouts();
    if (earlier) dispatch("return", "", earlier);
  });
  return {
    /** @type {(whereabouts: string, isNew: boolean) => void} */
    navigate(whereabouts, isNew) {
      try {
        history[isNew ? "pushState" : "replaceState"]({ whereabouts }, "");
      } catch {
        // Browsers refuse a page that does this very often, as under a held arrow key. The next one counts.
      }
    },
  };
}
