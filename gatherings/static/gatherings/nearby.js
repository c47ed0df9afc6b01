/** On a round's replays: a member who reads them is still present, and is taken to their next seat. */
import { allowSounds } from "../tables/sounds.js";
import { follow } from "./following.js";

follow(null, () => {});
allowSounds();
