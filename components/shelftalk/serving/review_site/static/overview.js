// Reloads a page that was sent before MLflow had answered, once it has. Without this file, its link does that.

const PAUSE = 2000; // milliseconds

async function reloadWhenAnswered() {
  const reply = await fetch(location.href).catch(() => null);
  if (!reply?.ok) return;
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  if (page.getElementById("pending")) setTimeout(reloadWhenAnswered, PAUSE);
  else location.reload();
}

if (document.getElementById("pending")) setTimeout(reloadWhenAnswered, PAUSE);
