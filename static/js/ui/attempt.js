import { messageOf } from "../core/format.js";
import { toast } from "./toasts.js";

/** Waits for something that the user asked for, and tells them if it fails. @template T @param {Promise<T>} work */
export const attempt = (work) => work.catch((error) => void toast(messageOf(error)));
