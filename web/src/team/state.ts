// What the page knows of a hub's people.

import { computed } from "@preact/signals";
import { sidebarState } from "../sidebar/state";
import type { Team } from "../wire";

/** It is null unless the server is a hub. */
export const team = computed<Team | null>(() => sidebarState.value?.team ?? null);

/** It changes whenever the member chooses another person or repository. */
export const teamFilterKey = computed<string>(() => JSON.stringify(team.value?.filter ?? null));
