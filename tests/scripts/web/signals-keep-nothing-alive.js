const { signal } = new AbortController();
const references = (() => {
  const [unheard, target, callback] = [AbortSignal.any([signal]), new EventTarget(), () => {}];
  target.addEventListener("x", callback, { signal });
  const [onceHeard, heard] = [AbortSignal.any([signal]), AbortSignal.any([signal])];
  onceHeard.onabort = heard.onabort = () => {};
  onceHeard.onabort = null;
  return [unheard, target, callback, onceHeard, heard].map((it) => new WeakRef(it));
})();
setTimeout(() => {
  gc();
  print(references.map((it) => it.deref() !== undefined).join(), signal.aborted);
  // expect: false,false,false,false,true false
});
