// What differs between Node and a browser.

/** Whether there are files to read. A page is never run this way, even one that has a `process`. */
const isNode = typeof location === "undefined" && "process" in globalThis;

export const loadDisk = async () => (isNode ? import("./disk.js") : null);

/** @typedef {Awaited<ReturnType<typeof loadDisk>>} Disk */

/** Lets waiting events run. Timers would do, but browsers slow them down. */
export function nextTurn() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}
