// The board's files, in IndexedDB. The session cannot wait, so it works on a copy in memory.

const TABLE = "files";
/** A larger file is kept as a blob, which is not read until it is needed. */
const MOST_LOADED_BYTES = 1 << 18;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const resultOf = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

export class Store {
  /** @param {(cause: string) => void} fail Hears of a write that did not succeed. */
  static async open(fail) {
    const opening = indexedDB.open("kagetsu-board", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(TABLE);
    const database = await resultOf(opening);
    const table = database.transaction(TABLE).objectStore(TABLE);
    const [names, files] = await Promise.all([resultOf(table.getAllKeys()), resultOf(table.getAll())]);
    return new Store(database, new Map(names.map((name, index) => [String(name), files[index]])), fail);
  }

  /**
   * @param {IDBDatabase} database
   * @param {Map<string, Uint8Array | Blob>} files
   * @param {(cause: string) => void} fail
   */
  constructor(database, files, fail) {
    this.database = database;
    this.files = files;
    this.fail = fail;
  }

  names() {
    return [...this.files.keys()];
  }

  /** @param {string} name */
  read(name) {
    const file = this.files.get(name);
    return file instanceof Blob ? new Uint8Array(new FileReaderSync().readAsArrayBuffer(file)) : file;
  }

  /**
   * @param {string} name
   * @param {Uint8Array<ArrayBuffer>} [bytes] Without them, the file is removed.
   */
  write(name, bytes) {
    const transaction = this.database.transaction(TABLE, "readwrite");
    const file = bytes && bytes.length > MOST_LOADED_BYTES ? new Blob([bytes]) : bytes;
    if (file) {
      transaction.objectStore(TABLE).put(file, name);
      this.files.set(name, file);
    } else {
      transaction.objectStore(TABLE).delete(name);
      this.files.delete(name);
    }
    transaction.onabort = () => {
      // A study's file is written only once, so the session must not take it for kept.
      if (name.endsWith(".source")) this.files.delete(name);
      this.fail(String(transaction.error));
    };
    transaction.commit();
  }
}
