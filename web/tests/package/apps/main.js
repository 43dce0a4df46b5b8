// Joins the element to an agent at `/agent`, in the way that the address's `app` names. `window.send` sends a prompt.

import "tooltrail/element";
import { agUiEvents, agUiMessages, agUiStream } from "./ag-ui.js";
import { aiSdkMessages, aiSdkStream } from "./ai-sdk.js";

const APPS = { aiSdkMessages, aiSdkStream, agUiEvents, agUiMessages, agUiStream };

window.trail = document.querySelector("tool-trail");
window.send = APPS[new URLSearchParams(location.search).get("app")](window.trail);
