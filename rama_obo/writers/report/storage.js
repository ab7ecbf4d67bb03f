// What the browser keeps for this folder between visits. It is in IndexedDB because Chromium can silently cut a
// page off from local storage, for as long as the page lives, if it is opened while the page loads.

const STORE = "choices";
const FOLDER = location.pathname;
let database;
let canRemember = true; // the page works without, and says so

const answer = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

/** Open the storage, and return what earlier visits kept, by key. What dates from before an --overwrite is deleted. */
async function recall() {
  try {
    const opening = indexedDB.open("rama-obo");
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    database = await answer(opening);
    const store = database.transaction(STORE).objectStore(STORE);
    const found = await answer(store.getAll(IDBKeyRange.bound([FOLDER], [FOLDER, []])));
    const isCurrent = ({ overwrites }) => overwrites === data.overwrites;
    keep(found.filter((each) => !isCurrent(each)).map(({ key }) => [key, null]));
    return new Map(found.filter(isCurrent).map(({ key, value }) => [key, value]));
  } catch {
    canRemember = false;
    return new Map();
  }
}

/** Store [key, value] pairs. Null deletes. */
function keep(pairs) {
  try {
    const transaction = database.transaction(STORE, "readwrite");
    const store = transaction.objectStore(STORE);
    for (const [key, value] of pairs) {
      if (value) store.put({ key, value, overwrites: data.overwrites }, [FOLDER, key]);
      else store.delete([FOLDER, key]);
    }
    transaction.onabort = () => {
      canRemember = false;
      drawHeader();
    };
    transaction.commit(); // at once, as the page may be gone before the write is answered
  } catch {
    canRemember = false;
  }
}
