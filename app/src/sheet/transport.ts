/** @file Takes the place of src/web/live/assets/transport.js inside the frame of a live sheet. */

/** The frame's element, through which its page reaches the engine. */
export interface SheetFrame extends HTMLIFrameElement {
  carry(route: string, body?: object): Promise<{ status: number; body: string }>;
}

export async function carry(route: string, request?: object): Promise<Response> {
  const { status, body } = await (frameElement as SheetFrame).carry(route, request);
  return new Response(body, { status });
}
