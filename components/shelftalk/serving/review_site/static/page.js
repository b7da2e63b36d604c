// Keys, speech and the check of a correction while it is typed.
// Rating, correcting and undoing work without this file too.

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.matches("textarea")) {
    if (event.key === "Enter" || event.key === "Escape") {
      event.preventDefault();
      event.target.blur();
    }
    return;
  }
  if (event.key === "Enter" && event.target.matches("[type=checkbox]")) {
    event.preventDefault();
    if (!event.repeat) event.target.click();
    return;
  }
  const key = event.key.toLowerCase();
  const control = [...document.querySelectorAll("[data-key]")].find((element) => element.dataset.key === key);
  if (!control) return;
  event.preventDefault();
  // A key that is held down must not rate the titles that follow.
  if (event.repeat) return;
  control.click();
  const field = control.control;
  if (field) field.setSelectionRange(field.value.length, field.value.length);
});

// A second key, pressed while the first is being saved, was meant for the next title.
let sent = false;
window.addEventListener("pageshow", () => (sent = false));
document.addEventListener("submit", (event) => {
  if (sent) event.preventDefault();
  sent = true;
  setTimeout(() => (sent = false), 5000);
  window.speechSynthesis?.cancel();
});

const PAUSE_BEFORE_CHECK = 400; // milliseconds
let nextCheck;
document.addEventListener("input", ({ target }) => {
  if (!target.dataset.check) return;
  clearTimeout(nextCheck);
  nextCheck = setTimeout(() => checkCorrection(target), PAUSE_BEFORE_CHECK);
});

async function checkCorrection(field) {
  const correction = field.value;
  const body = new URLSearchParams({ item: field.form.elements.namedItem("item").value, correction });
  const reply = await fetch(field.dataset.check, { method: "POST", body }).catch(() => null);
  const text = reply?.ok ? await reply.text() : "The correction could not be checked just now.";
  // A slow reply may be about words that are no longer there.
  if (field.value === correction) document.getElementById("check").textContent = text;
}

// Some browsers list their voices only after a first request.
window.speechSynthesis?.getVoices();
document.addEventListener("click", (event) => {
  if (!event.target.closest("#speak")) return;
  const fail = () => (document.getElementById("alert").textContent = "This browser has no voice to speak with.");
  if (!window.speechSynthesis) return fail();
  const speech = new SpeechSynthesisUtterance(document.getElementById("title").textContent);
  speech.lang = "en";
  // A voice that is not local sends the title to its maker.
  speech.voice = speechSynthesis.getVoices().find((voice) => voice.localService && voice.lang.startsWith("en")) ?? null;
  speech.onerror = ({ error }) => ["canceled", "interrupted"].includes(error) || fail();
  speechSynthesis.cancel();
  speechSynthesis.speak(speech);
});
