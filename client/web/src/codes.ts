import { perTab } from "./memory";

/** The room that a match, such as "duel#2", is a copy of. Any other room is its own. */
export const originalOf = (room: string): string => room.replace(/(.)#\d+$/, "$1");

/** The codes that this tab knows. A match has that of its original. */
export const roomCodes = {
  get: (room: string): string => perTab.get(`code.${originalOf(room)}`) ?? "",
  set: (room: string, code: string): void => perTab.set(`code.${originalOf(room)}`, code),
};
