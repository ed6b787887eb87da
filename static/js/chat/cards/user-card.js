/** @import { UserCard as Card } from "../../core/protocol.js" */
import { html } from "../../ui/html.js";

/** @param {{card: Card}} props */
export const UserCard = ({ card }) => html`<p class="user-card">${card.text}</p>`;
