// What the browser keeps of this report between visits. It is in IndexedDB because Chromium can silently cut a
// page off from local storage, for as long as the page lives, if it is opened while the page loads.

const STORAGE_KEY = `${byId("data").dataset.hash} ${location.pathname}`;
const STORE = "choices";
let database; // stays undefined where the browser forbids storage, and the page works without

const answer = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

/** Open the storage, and return what an earlier visit kept, if anything. */
async function recall() {
  try {
    const opening = indexedDB.open("rama-obo");
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    database = await answer(opening);
    return await answer(database.transaction(STORE).objectStore(STORE).get(STORAGE_KEY));
  } catch {}
}

function keep(value) {
  try {
    const transaction = database.transaction(STORE, "readwrite");
    transaction.objectStore(STORE).put(value, STORAGE_KEY);
    transaction.commit(); // at once, as the page may be gone before the write is answered
  } catch {}
}
