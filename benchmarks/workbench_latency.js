// Each function resolves to milliseconds, from a DOM event to the frame after the cards changed.
window.latency = (() => {
  const find = (selector) => document.querySelector(selector);
  const until = (reached) => new Promise((resolve) => {
    const check = () => {
      if (!reached()) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    };
    const observer = new MutationObserver(check);
    observer.observe(find(".vc-bench"), { subtree: true, childList: true, attributes: true });
    check();
  });
  const enter = (label, value) => {
    const input = find(`[aria-label="${label}"]`);
    input.value = value;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  };
  return {
    async slider(value) {
      const sampling = find(".vc-toolbar").dataset.state === "sampling";
      const start = performance.now();
      enter("prob_link", value);
      return [await until(() => find(".vc-cards").dataset.probLink === `${value}`) - start, sampling];
    },
    async link([a, b]) {
      enter("first verb", a);
      enter("second verb", b);
      const start = performance.now();
      find("button.vc-must").click();
      const joined = await until(() => find(`.vc-card:has([data-verb="${a}"]):has([data-verb="${b}"])`));
      const complete = await until(() => find(".vc-cards").dataset.provisional === "false");
      return [joined - start, complete - start];
    },
  };
})();
