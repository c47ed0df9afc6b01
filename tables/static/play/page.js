import { find, readJson } from "../site/dom.js";
import { createTable } from "./table.js";

createTable(find("#table"), readJson("#setup"));
