"""Feeds rectified pairs to a PyTorch model: feed_pytorch.py [SOURCE [SOURCE]]"""

import sys

import torch

import stereoscope

device = "cuda" if torch.cuda.is_available() else "cpu"
model = torch.nn.Sequential(
    torch.nn.Conv2d(6, 16, 3, padding=1), torch.nn.ReLU(), torch.nn.Conv2d(16, 1, 3, padding=1)
).to(device)

sources = sys.argv[1:] or ["demo"]
with stereoscope.open(*sources, device=device, frames=10) as capture, torch.inference_mode():
    for pair in capture:
        # Rows x columns x RGBA, in the capture's own memory.
        left, right = torch.from_dlpack(pair.left), torch.from_dlpack(pair.right)
        both = torch.cat([left[..., :3], right[..., :3]], dim=2)
        result = model(both.permute(2, 0, 1).unsqueeze(0) / 255)
        print(f"pair {pair.index}: {tuple(result.shape)}, mean {result.mean():.4f}")
