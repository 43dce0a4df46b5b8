// The page's entry point.

import { render } from "preact";
import { App } from "./app/App";
import { keepTabUpToDate } from "./app/tab";
import { Diagram } from "./diagram/Diagram";
import { loadLanguage } from "./language";
import { isExport } from "./page";
import { notifyOfWaitingSessions } from "./sidebar/notifications";
import { applyTheme } from "./theme";
import { DiagramContext } from "./widgets/Markdown";
import "./styles/base.css";
import "./styles/app.css";
import "./styles/sidebar.css";
import "./styles/search.css";
import "./styles/entries.css";
import "./styles/cards.css";
import "./styles/browser.css";
import "./styles/activity.css";
import "./styles/digest.css";
import "./styles/code.css";
import "./styles/diagram.css";
import "./styles/legend.css";
import "./styles/review.css";
import "./styles/changes.css";
import "./styles/file-history.css";
import "./styles/usage.css";
import "./styles/team.css";

loadLanguage();
applyTheme();
keepTabUpToDate();
notifyOfWaitingSessions();

const root = document.createElement("div");
root.className = "app";
document.body.append(root);
render(
  <DiagramContext.Provider value={isExport ? null : Diagram}>
    <App />
  </DiagramContext.Provider>,
  root,
);
