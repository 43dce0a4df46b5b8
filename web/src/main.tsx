import { render } from "preact";
import "./language";
import { App } from "./app/App";
import "./styles/base.css";
import "./styles/app.css";
import "./styles/sidebar.css";
import "./styles/search.css";
import "./styles/entries.css";
import "./styles/cards.css";
import "./styles/browser.css";
import "./styles/activity.css";
import "./styles/code.css";

render(
  <App />,
  document.body.appendChild(Object.assign(document.createElement("div"), { className: "app" })),
);
