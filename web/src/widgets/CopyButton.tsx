import type { JSX } from "preact";
import { translate } from "../words";
import { copyToClipboard } from "./clipboard";
import { Icon, type IconName } from "./Icon";

type Props = { text: string; label?: string; icon?: IconName };

export function CopyButton({ text, label = translate("copy"), icon = "copy" }: Props): JSX.Element {
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      title={label}
      onClick={() => copyToClipboard(text)}
    >
      <Icon name={icon} />
    </button>
  );
}
