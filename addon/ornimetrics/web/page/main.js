const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

function card(visit) {
  const figure = element("figure");
  const picture = visit.picture ?? visit.media.spectrogram;
  if (picture) figure.append(element("img", { src: picture, alt: "", loading: "lazy" }));
  const mark = visit.sample ? " (sample)" : visit.test ? " (test)" : "";
  const when = new Date(visit.started).toLocaleString();
  figure.append(element("figcaption", { textContent: `${visit.label}${mark}, ${visit.source_name}, ${when}` }));
  return figure;
}

async function show() {
  const { visits } = await (await fetch("api/v1/visits")).json();
  document.querySelector("#visits").replaceChildren(...visits.map(card));
  document.querySelector("#note").textContent = visits.length ? "" : "No visits yet.";
}

function follow() {
  const socket = new WebSocket(new URL("api/v1/ws", location.href.replace(/^http/, "ws")));
  socket.onmessage = ({ data }) => ["hello", "visit"].includes(JSON.parse(data).type) && show();
  socket.onclose = () => {
    document.querySelector("#note").textContent = "The station cannot be reached.";
    setTimeout(follow, 3000);
  };
}

follow();
